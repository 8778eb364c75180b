package org.pentaho.di.core.row;

import org.pentaho.di.core.Const;

public class ValueMeta extends ValueMetaInterface {
  public ValueMeta() { this(null); }
  public ValueMeta(String name) { this(name, TYPE_NONE); }
  public ValueMeta(String name, int type) { this(name, type, -1, -1); }
  public ValueMeta(String name, int type, int length, int precision) { super(name, type, length, precision); }

  public static String getTypeDesc(int type) { return typeCodes[type]; }
  public static int getType(String name) { return Math.max(Const.indexOfString(name, typeCodes), TYPE_NONE); }
}
