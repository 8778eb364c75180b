package org.pentaho.di.core.variables;

import org.pentaho.di.core.Const;
import org.pentaho.di.core.row.ValueMeta;
import samovar.kettle.Conversions;
import samovar.kettle.Format;

public interface VariableSpace {
  String getVariable(String name);
  void setVariable(String name, String value);
  String environmentSubstitute(String text);

  default String getVariable(String name, String otherwise) {
    String value = getVariable(name);
    return value == null ? otherwise : value;
  }

  default boolean getBooleanValueOfVariable(String name, boolean otherwise) {
    String value = getVariable(name);
    return Const.isEmpty(value) ? otherwise : (Boolean) Conversions.convert(value, ValueMeta.TYPE_STRING,
        ValueMeta.TYPE_BOOLEAN, new Format());
  }
}
