package org.jetel.data;

import java.util.Date;
import org.jetel.data.primitive.Numeric;

public class SetVal {
  public static void setInt(DataRecord record, int field, int value) {
    ((Numeric) record.getField(field)).setValue(value);
  }
  public static void setInt(DataRecord record, String field, int value) {
    ((Numeric) record.getField(field)).setValue(value);
  }
  public static void setLong(DataRecord record, int field, long value) {
    ((Numeric) record.getField(field)).setValue(value);
  }
  public static void setLong(DataRecord record, String field, long value) {
    ((Numeric) record.getField(field)).setValue(value);
  }
  public static void setDouble(DataRecord record, int field, double value) {
    ((Numeric) record.getField(field)).setValue(value);
  }
  public static void setDouble(DataRecord record, String field, double value) {
    ((Numeric) record.getField(field)).setValue(value);
  }
  public static void setString(DataRecord record, int field, String value) { record.getField(field).fromString(value); }
  public static void setString(DataRecord record, String field, String value) {
    record.getField(field).fromString(value);
  }
  public static void setDate(DataRecord record, int field, Date value) { setValue(record, field, value); }
  public static void setDate(DataRecord record, String field, Date value) { setValue(record, field, value); }
  public static void setValue(DataRecord record, int field, Object value) { record.getField(field).setValue(value); }
  public static void setValue(DataRecord record, String field, Object value) { record.getField(field).setValue(value); }
  public static void setNull(DataRecord record, int field) { record.getField(field).setNull(true); }
  public static void setNull(DataRecord record, String field) { record.getField(field).setNull(true); }
}
