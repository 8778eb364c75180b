package org.pentaho.di.core.row.value;

import org.pentaho.di.core.row.ValueMeta;
import org.pentaho.di.core.row.ValueMetaInterface;

public class ValueMetaFactory {
  public static int getIdForValueMeta(String name) { return ValueMeta.getType(name); }
  public static String getValueMetaName(int type) { return ValueMeta.getTypeDesc(type); }
  public static ValueMetaInterface createValueMeta(int type) { return createValueMeta(null, type); }
  public static ValueMetaInterface createValueMeta(String name, int type) {
    return createValueMeta(name, type, -1, -1);
  }

  public static ValueMetaInterface createValueMeta(String name, int type, int length, int precision) {
    return switch (type) {
      case ValueMeta.TYPE_STRING -> new ValueMetaString(name, length, precision);
      case ValueMeta.TYPE_INTEGER -> new ValueMetaInteger(name, length, precision);
      case ValueMeta.TYPE_NUMBER -> new ValueMetaNumber(name, length, precision);
      case ValueMeta.TYPE_BIGNUMBER -> new ValueMetaBigNumber(name, length, precision);
      case ValueMeta.TYPE_BOOLEAN -> new ValueMetaBoolean(name, length, precision);
      case ValueMeta.TYPE_DATE -> new ValueMetaDate(name, length, precision);
      case ValueMeta.TYPE_TIMESTAMP -> new ValueMetaTimestamp(name, length, precision);
      case ValueMeta.TYPE_BINARY -> new ValueMetaBinary(name, length, precision);
      default -> new ValueMetaBase(name, type, length, precision);
    };
  }

  public static ValueMetaInterface cloneValueMeta(ValueMetaInterface field) { return field.clone(); }

  public static ValueMetaInterface cloneValueMeta(ValueMetaInterface field, int type) {
    ValueMetaInterface copy = field.clone();
    copy.setType(type);
    return copy;
  }
}
