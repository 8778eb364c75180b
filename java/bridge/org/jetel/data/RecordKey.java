package org.jetel.data;

import java.util.Arrays;
import org.jetel.metadata.DataRecordMetadata;

public class RecordKey {
  private final int[] positions;
  private final DataRecordMetadata metadata;

  public RecordKey(String[] names, DataRecordMetadata metadata) {
    this(Arrays.stream(names).mapToInt(metadata::getFieldPosition).toArray(), metadata);
  }

  public RecordKey(int[] positions, DataRecordMetadata metadata) {
    this.positions = positions;
    this.metadata = metadata;
  }

  public void init() {}
  public int[] getKeyFields() { return positions; }
  public int getLength() { return positions.length; }
  public DataRecordMetadata getMetadata() { return metadata; }
  public boolean equals(DataRecord left, DataRecord right) { return compare(left, right) == 0; }

  public String getKeyString(DataRecord record) {
    StringBuilder text = new StringBuilder();
    for (int position : positions) text.append(record.getField(position));
    return text.toString();
  }

  public int compare(DataRecord left, DataRecord right) {
    for (int position : positions) {
      int order = left.getField(position).compareTo(right.getField(position));
      if (order != 0) return order;
    }
    return 0;
  }
}
