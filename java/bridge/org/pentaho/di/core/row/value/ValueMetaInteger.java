package org.pentaho.di.core.row.value;

public class ValueMetaInteger extends ValueMetaBase {
  public ValueMetaInteger() { this(null); }
  public ValueMetaInteger(String name) { this(name, -1, -1); }
  public ValueMetaInteger(String name, int length, int precision) { super(name, TYPE_INTEGER, length, precision); }
}
