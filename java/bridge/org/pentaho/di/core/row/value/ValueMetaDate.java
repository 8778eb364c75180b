package org.pentaho.di.core.row.value;

public class ValueMetaDate extends ValueMetaBase {
  public ValueMetaDate() { this(null); }
  public ValueMetaDate(String name) { this(name, -1, -1); }
  public ValueMetaDate(String name, int length, int precision) { super(name, TYPE_DATE, length, precision); }
}
