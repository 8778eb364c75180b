package org.jetel.data;

import java.util.Arrays;
import java.util.Iterator;
import org.jetel.metadata.DataRecordMetadata;

public class DataRecord implements Iterable<DataField>, Comparable<Object> {
  private final DataRecordMetadata metadata;
  private final DataField[] fields;

  public DataRecord(DataRecordMetadata metadata) {
    this.metadata = metadata;
    fields = new DataField[metadata == null ? 0 : metadata.getNumFields()];
    for (int i = 0; i < fields.length; i++) {
      fields[i] = DataFieldFactory.createDataField(metadata.getField(i), false);
      fields[i].reset();
    }
  }

  public void init() {}
  public DataRecordMetadata getMetadata() { return metadata; }
  public int getNumFields() { return fields.length; }
  public DataField[] getFields() { return fields.clone(); }
  public DataField getField(int number) { return fields[number]; }
  public boolean hasField(String name) { return metadata.getFieldPosition(name) >= 0; }
  public void reset(int number) { fields[number].reset(); }
  public void setToNull(int number) { fields[number].setNull(true); }
  public void setToDefaultValue(int number) { fields[number].setToDefaultValue(); }
  public void setToNull() { forEach(field -> field.setNull(true)); }
  public void setToDefaultValue() { forEach(DataField::setToDefaultValue); }

  public DataField getField(String name) {
    int position = metadata.getFieldPosition(name);
    if (position < 0) {
      throw new ArrayIndexOutOfBoundsException("the record " + metadata.getName() + " has no field \"" + name + "\"");
    }
    return fields[position];
  }

  public void reset() {
    for (DataField field : fields) field.reset();
  }

  public boolean isNull() {
    for (DataField field : fields) {
      if (!field.isNull()) return false;
    }
    return true;
  }

  public DataRecord duplicate() {
    DataRecord copy = new DataRecord(metadata);
    for (int i = 0; i < fields.length; i++) copy.fields[i] = fields[i].duplicate();
    return copy;
  }

  public void copyFrom(DataRecord from) {
    for (int i = 0; i < Math.min(fields.length, from.fields.length); i++) fields[i].setValue(from.fields[i]);
  }

  public void copyFieldsByPosition(DataRecord from) {
    for (int i = 0; i < Math.min(fields.length, from.fields.length); i++) copy(from.fields[i], fields[i]);
  }

  public boolean[] copyFieldsByName(DataRecord from) {
    boolean[] found = new boolean[fields.length];
    for (int i = 0; from != null && from.metadata != null && i < fields.length; i++) {
      int position = from.metadata.getFieldPosition(fields[i].metadata.getName());
      found[i] = position >= 0;
      if (found[i]) copy(from.fields[position], fields[i]);
    }
    return found;
  }

  @Override public Iterator<DataField> iterator() { return Arrays.asList(fields).iterator(); }
  @Override public boolean equals(Object other) {
    return other instanceof DataRecord right && Arrays.equals(fields, right.fields);
  }
  @Override public int hashCode() { return Arrays.hashCode(fields); }
  @Override public int compareTo(Object other) {
    return Arrays.compare(fields, ((DataRecord) other).fields, DataField::compareTo);
  }

  @Override
  public String toString() {
    StringBuilder text = new StringBuilder();
    for (DataField field : fields) {
      text.append("#" + field.metadata.getNumber() + "|" + field.metadata.getName() + "|" + field.getType() + "->"
          + field + "\n");
    }
    return text.toString();
  }

  private static void copy(DataField from, DataField to) {
    if (from.metadata.isSubtype(to.metadata) || (from.metadata.isNumeric() && to.metadata.isNumeric())) {
      to.setValue(from);
    }
    else to.setToDefaultValue();
  }
}
