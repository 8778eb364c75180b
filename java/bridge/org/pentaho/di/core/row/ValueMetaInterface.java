package org.pentaho.di.core.row;

import java.math.BigDecimal;
import java.sql.Timestamp;
import java.util.Arrays;
import java.util.Date;
import org.pentaho.di.core.exception.KettleValueException;
import samovar.kettle.Conversions;
import samovar.kettle.Format;

/** A field. This and the other "interfaces" are classes here, which users' source cannot tell. */
public class ValueMetaInterface implements Cloneable {
  public static final int TYPE_NONE = 0, TYPE_NUMBER = 1, TYPE_STRING = 2, TYPE_DATE = 3, TYPE_BOOLEAN = 4,
      TYPE_INTEGER = 5, TYPE_BIGNUMBER = 6, TYPE_SERIALIZABLE = 7, TYPE_BINARY = 8, TYPE_TIMESTAMP = 9, TYPE_INET = 10;
  public static final int STORAGE_TYPE_NORMAL = 0, STORAGE_TYPE_BINARY_STRING = 1;
  public static final int TRIM_TYPE_NONE = 0, TRIM_TYPE_LEFT = 1, TRIM_TYPE_RIGHT = 2, TRIM_TYPE_BOTH = 3;
  public static final String[] typeCodes = {"-", "Number", "String", "Date", "Boolean", "Integer", "BigNumber",
      "Serializable", "Binary", "Timestamp", "Internet Address"};

  private String name, origin, comments;
  private int type;
  private Format format = new Format();
  private ValueMetaInterface storage; // Under lazy conversion: the text that a row holds, as bytes.

  public ValueMetaInterface(String name, int type, int length, int precision) {
    this.name = name;
    this.type = type;
    setLength(length, precision);
  }

  /** Not Kettle's: how values are spelt. */
  public Format format() { return format; }

  public String getName() { return name; }
  public void setName(String name) { this.name = name; }
  public int getType() { return type; }
  public void setType(int type) { this.type = type; format.changed(); }
  public String getTypeDesc() { return typeCodes[type]; }
  public String getOrigin() { return origin; }
  public void setOrigin(String origin) { this.origin = origin; }
  public String getComments() { return comments; }
  public void setComments(String comments) { this.comments = comments; }
  public int getLength() { return format.length; }
  public void setLength(int length) { setLength(length, format.precision); }
  public void setLength(int length, int precision) { format.changed().length = length; format.precision = precision; }
  public int getPrecision() {
    return isInteger() || isBinary() ? 0 : isString() || isBoolean() ? -1 : format.precision;
  }
  public void setPrecision(int precision) { setLength(format.length, precision); }
  public String getConversionMask() { return format.mask; }
  public void setConversionMask(String mask) { format.changed().mask = mask; }
  public String getDecimalSymbol() { return format.decimal; }
  public void setDecimalSymbol(String symbol) { format.changed().decimal = symbol; }
  public String getGroupingSymbol() { return format.group; }
  public void setGroupingSymbol(String symbol) { format.changed().group = symbol; }
  public String getCurrencySymbol() { return format.currency; }
  public void setCurrencySymbol(String symbol) { format.changed().currency = symbol; }
  public String getStringEncoding() { return format.encoding; }
  public void setStringEncoding(String encoding) { format.changed().encoding = encoding; }
  public int getTrimType() { return format.trim; }
  public void setTrimType(int trim) { format.trim = trim; }
  public boolean isDateFormatLenient() { return format.isLenientDate; }
  public void setDateFormatLenient(boolean isLenient) { format.changed().isLenientDate = isLenient; }
  public ValueMetaInterface getStorageMetadata() { return storage; }
  public void setStorageMetadata(ValueMetaInterface storage) { this.storage = storage; }
  public int getStorageType() { return isStorageNormal() ? STORAGE_TYPE_NORMAL : STORAGE_TYPE_BINARY_STRING; }
  public void setStorageType(int kind) { storage = kind == STORAGE_TYPE_NORMAL ? null : storage; }
  public boolean isStorageNormal() { return storage == null; }
  public boolean isStorageBinaryString() { return storage != null; }

  public boolean isString() { return type == TYPE_STRING; }
  public boolean isInteger() { return type == TYPE_INTEGER; }
  public boolean isNumber() { return type == TYPE_NUMBER; }
  public boolean isBigNumber() { return type == TYPE_BIGNUMBER; }
  public boolean isNumeric() { return isInteger() || isNumber() || isBigNumber(); }
  public boolean isBoolean() { return type == TYPE_BOOLEAN; }
  public boolean isDate() { return type == TYPE_DATE || type == TYPE_TIMESTAMP; }
  public boolean isBinary() { return type == TYPE_BINARY; }

  public String getString(Object value) throws KettleValueException { return (String) as(TYPE_STRING, value); }
  public String getCompatibleString(Object value) throws KettleValueException { return getString(value); }
  public Long getInteger(Object value) throws KettleValueException { return (Long) as(TYPE_INTEGER, value); }
  public Double getNumber(Object value) throws KettleValueException { return (Double) as(TYPE_NUMBER, value); }
  public BigDecimal getBigNumber(Object value) throws KettleValueException {
    return (BigDecimal) as(TYPE_BIGNUMBER, value);
  }
  public Boolean getBoolean(Object value) throws KettleValueException { return (Boolean) as(TYPE_BOOLEAN, value); }
  public Date getDate(Object value) throws KettleValueException { return (Date) as(TYPE_DATE, value); }
  public Timestamp getTimestamp(Object value) throws KettleValueException {
    return (Timestamp) as(TYPE_TIMESTAMP, value);
  }
  public byte[] getBinary(Object value) throws KettleValueException { return (byte[]) as(TYPE_BINARY, value); }
  public Object getNativeDataType(Object value) throws KettleValueException { return as(type, value); }
  public Object convertBinaryStringToNativeType(byte[] text) throws KettleValueException { return as(type, text); }
  public Object convertData(ValueMetaInterface from, Object value) throws KettleValueException {
    return from.as(type, value);
  }

  public Object convertToNormalStorageType(Object value) throws KettleValueException {
    if (storage == null || !(value instanceof byte[] bytes)) return value;
    return bytes.length == 0 ? null : storage.as(type, new String(bytes, storage.format.charset()));
  }

  public byte[] getBinaryString(Object value) throws KettleValueException {
    if (value == null || value instanceof byte[]) return (byte[]) value;
    ValueMetaInterface spelling = storage == null ? this : storage;
    return ((String) Conversions.convert(value, type, TYPE_STRING,
        spelling.format)).getBytes(spelling.format.charset());
  }

  public boolean isNull(Object value) throws KettleValueException {
    Object plain = convertToNormalStorageType(value);
    return plain == null || "".equals(plain);
  }

  public Object cloneValueData(Object value) throws KettleValueException {
    return value instanceof Date date ? date.clone() : value instanceof byte[] bytes ? bytes.clone() : value;
  }

  public int compare(Object left, ValueMetaInterface rightField, Object right) throws KettleValueException {
    return compare(left, convertData(rightField, right));
  }

  public int compare(Object left, Object right) throws KettleValueException {
    if (isNull(left) || isNull(right)) return Boolean.compare(!isNull(left), !isNull(right));
    return switch (type) {
      case TYPE_STRING -> getString(left).compareTo(getString(right));
      case TYPE_NUMBER -> getNumber(left).compareTo(getNumber(right));
      case TYPE_DATE, TYPE_TIMESTAMP -> getTimestamp(left).compareTo(getTimestamp(right));
      case TYPE_BINARY -> Arrays.compare(getBinary(left), getBinary(right));
      default -> getBigNumber(left).compareTo(getBigNumber(right));
    };
  }

  public String toStringMeta() { return getTypeDesc() + (getLength() > 0 ? "(" + getLength() + ")" : ""); }

  @Override
  public String toString() { return name + " " + toStringMeta(); }

  @Override
  public ValueMetaInterface clone() {
    try {
      ValueMetaInterface copy = (ValueMetaInterface) super.clone();
      copy.format = format.clone();
      return copy;
    } catch (CloneNotSupportedException impossible) {
      throw new AssertionError(impossible);
    }
  }

  private Object as(int wanted, Object value) throws KettleValueException {
    try {
      Object plain = convertToNormalStorageType(value);
      return plain == null ? null : Conversions.convert(plain, type, wanted, format);
    } catch (IllegalArgumentException | ClassCastException | ArithmeticException unfit) {
      throw new KettleValueException("field \"" + name + "\": " + unfit.getMessage(), unfit);
    }
  }
}
