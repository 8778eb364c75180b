package org.pentaho.di.core.row.value;

public class ValueMetaBoolean extends ValueMetaBase {
  public ValueMetaBoolean() { this(null); }
  public ValueMetaBoolean(String name) { this(name, -1, -1); }
  public ValueMetaBoolean(String name, int length, int precision) { super(name, TYPE_BOOLEAN, length, precision); }
}
