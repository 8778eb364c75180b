package org.jetel.metadata;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import samovar.clover.FieldFacts;

public class DataRecordMetadata implements Iterable<DataFieldMetadata> {
  private final String name;
  private final DataFieldMetadata[] fields;
  private final Map<String, Integer> positions = new HashMap<>();

  /** Not Clover's: from what src/clover/java/graph_services.cpp gives. */
  public DataRecordMetadata(Object[] described) {
    name = (String) described[0];
    fields = new DataFieldMetadata[described.length - 1];
    for (int i = 0; i < fields.length; i++) {
      fields[i] = new DataFieldMetadata(new FieldFacts((Object[]) described[i + 1]), i);
      positions.put(fields[i].getName(), i);
    }
  }

  public String getName() { return name; }
  public int getNumFields() { return fields.length; }
  public DataFieldMetadata[] getFields() { return fields.clone(); }
  public DataFieldMetadata getField(int number) {
    return number >= 0 && number < fields.length ? fields[number] : null;
  }
  public DataFieldMetadata getField(String field) { return getField(getFieldPosition(field)); }
  public int getFieldPosition(String field) { return positions.getOrDefault(field, -1); }
  public char getFieldType(int number) { return fields[number].getType(); }
  public char getFieldType(String field) { return getField(field).getType(); }
  public Map<String, Integer> getFieldNames() { return new HashMap<>(positions); }
  public Map<String, Integer> getFieldNamesMap() { return getFieldNames(); }
  public String[] getFieldNamesArray() {
    return Arrays.stream(fields).map(DataFieldMetadata::getName).toArray(String[]::new);
  }
  public int getRecordSize() { return Arrays.stream(fields).mapToInt(DataFieldMetadata::getSize).sum(); }

  @Override
  public Iterator<DataFieldMetadata> iterator() { return List.of(fields).iterator(); }
}
