package org.pentaho.di.core.util;

import java.util.List;
import org.pentaho.di.core.Const;

public class Utils {
  public static boolean isEmpty(CharSequence text) { return Const.isEmpty(text); }
  public static boolean isEmpty(Object[] items) { return Const.isEmpty(items); }
  public static boolean isEmpty(List<?> items) { return Const.isEmpty(items); }
}
