package org.pentaho.di.core.row.value;

public class ValueMetaBinary extends ValueMetaBase {
  public ValueMetaBinary() { this(null); }
  public ValueMetaBinary(String name) { this(name, -1, -1); }
  public ValueMetaBinary(String name, int length, int precision) { super(name, TYPE_BINARY, length, precision); }
}
