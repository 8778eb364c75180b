package org.pentaho.di.core.row.value;

import org.pentaho.di.core.row.ValueMeta;

public class ValueMetaBase extends ValueMeta {
  public ValueMetaBase(String name, int type) { super(name, type); }
  public ValueMetaBase(String name, int type, int length, int precision) { super(name, type, length, precision); }
}
