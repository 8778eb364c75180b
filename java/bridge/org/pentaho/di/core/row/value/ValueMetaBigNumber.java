package org.pentaho.di.core.row.value;

public class ValueMetaBigNumber extends ValueMetaBase {
  public ValueMetaBigNumber() { this(null); }
  public ValueMetaBigNumber(String name) { this(name, -1, -1); }
  public ValueMetaBigNumber(String name, int length, int precision) { super(name, TYPE_BIGNUMBER, length, precision); }
}
