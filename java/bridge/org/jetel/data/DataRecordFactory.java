package org.jetel.data;

import org.jetel.metadata.DataRecordMetadata;

public class DataRecordFactory {
  public static DataRecord newRecord(DataRecordMetadata metadata) { return new DataRecord(metadata); }
}
