package org.jetel.util.string;

import java.util.Arrays;
import java.util.regex.Pattern;

public class StringUtils {
  private static final Pattern NUMBER = Pattern.compile("-?(?:\\d+\\.?\\d*|\\.\\d+)(?:[eE]-?\\d+)?");

  public static boolean isEmpty(CharSequence text) { return text == null || text.length() == 0; }
  public static boolean isBlank(CharSequence text) { return text == null || text.toString().isBlank(); }
  public static boolean isNumber(CharSequence text) { return text != null && NUMBER.matcher(text).matches(); }
  public static int findString(String text, String[] all) { return Arrays.asList(all).indexOf(text); }
  public static String quote(CharSequence text) { return "\"" + text + "\""; }
}
