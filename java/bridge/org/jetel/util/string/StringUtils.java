package org.jetel.util.string;

public class StringUtils {
  public static boolean isEmpty(CharSequence text) { return text == null || text.length() == 0; }
  public static boolean isBlank(CharSequence text) { return text == null || text.toString().isBlank(); }
  public static String quote(CharSequence text) { return "\"" + text + "\""; }
}
