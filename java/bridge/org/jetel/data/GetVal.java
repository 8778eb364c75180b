package org.jetel.data;

import java.util.Date;
import org.jetel.data.primitive.Numeric;

public class GetVal {
  public static int getInt(DataRecord record, int field) { return ((Numeric) record.getField(field)).getInt(); }
  public static int getInt(DataRecord record, String field) { return ((Numeric) record.getField(field)).getInt(); }
  public static long getLong(DataRecord record, int field) { return ((Numeric) record.getField(field)).getLong(); }
  public static long getLong(DataRecord record, String field) { return ((Numeric) record.getField(field)).getLong(); }
  public static double getDouble(DataRecord record, int field) {
    return ((Numeric) record.getField(field)).getDouble();
  }
  public static double getDouble(DataRecord record, String field) {
    return ((Numeric) record.getField(field)).getDouble();
  }
  public static String getString(DataRecord record, int field) { return record.getField(field).toString(); }
  public static String getString(DataRecord record, String field) { return record.getField(field).toString(); }
  public static Date getDate(DataRecord record, int field) { return (Date) getValue(record, field); }
  public static Date getDate(DataRecord record, String field) { return (Date) getValue(record, field); }
  public static Object getValue(DataRecord record, int field) { return record.getField(field).getValue(); }
  public static Object getValue(DataRecord record, String field) { return record.getField(field).getValue(); }
  public static boolean isNull(DataRecord record, int field) { return record.getField(field).isNull(); }
  public static boolean isNull(DataRecord record, String field) { return record.getField(field).isNull(); }
  public static Object getValueNVL(DataRecord record, int field, Object otherwise) {
    return isNull(record, field) ? otherwise : getValue(record, field);
  }
  public static Object getValueNVL(DataRecord record, String field, Object otherwise) {
    return isNull(record, field) ? otherwise : getValue(record, field);
  }
}
