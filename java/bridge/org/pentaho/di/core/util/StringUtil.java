package org.pentaho.di.core.util;

import org.pentaho.di.core.Const;

public class StringUtil {
  public static boolean isEmpty(CharSequence text) { return Const.isEmpty(text); }
}
