package org.pentaho.di.core;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Pattern;

public class Const {
  public static final String CR = "\n";
  public static final String FILE_SEPARATOR = "/";
  public static final String PATH_SEPARATOR = ":";
  public static final String XML_ENCODING = "UTF-8";

  public static String NVL(String text, String otherwise) { return isEmpty(text) ? otherwise : text; }
  public static String nullToEmpty(String text) { return NVL(text, ""); }
  public static boolean isEmpty(CharSequence text) { return text == null || text.length() == 0; }
  public static boolean isEmpty(Object[] items) { return items == null || items.length == 0; }
  public static boolean isEmpty(List<?> items) { return items == null || items.isEmpty(); }
  public static boolean isSpace(char c) { return Character.isWhitespace(c); }
  public static boolean onlySpaces(String text) { return text.isBlank(); }
  public static String trim(String text) { return text == null ? null : text.strip(); }
  public static String ltrim(String text) { return text == null ? null : text.stripLeading(); }
  public static String rtrim(String text) { return text == null ? null : text.stripTrailing(); }
  public static String getDigitsOnly(String text) { return isEmpty(text) ? null : text.replaceAll("\\P{Nd}", ""); }
  public static String removeDigits(String text) { return isEmpty(text) ? null : text.replaceAll("\\p{Nd}", ""); }
  public static String removeCR(String text) { return nullToEmpty(text).replace("\r", ""); }
  public static String removeLF(String text) { return nullToEmpty(text).replace("\n", ""); }
  public static String removeTAB(String text) { return nullToEmpty(text).replace("\t", ""); }
  public static String removeCRLF(String text) { return removeCR(removeLF(text)); }
  public static String getOS() { return System.getProperty("os.name"); }
  public static boolean isWindows() { return false; }
  public static boolean isLinux() { return true; }
  public static int toInt(String text, int otherwise) { return parsed(() -> Integer.valueOf(text), otherwise); }
  public static long toLong(String text, long otherwise) { return parsed(() -> Long.valueOf(text), otherwise); }
  public static double toDouble(String text, double otherwise) { return parsed(() -> Double.valueOf(text), otherwise); }
  public static int indexOfString(String text, String[] all) { return indexOfString(text, Arrays.asList(all)); }
  public static String[] splitString(String text, char separator) { return splitString(text, "" + separator); }

  public static int indexOfString(String text, List<String> all) {
    for (int i = 0; text != null && i < all.size(); i++) {
      if (text.equalsIgnoreCase(all.get(i))) return i;
    }
    return -1;
  }

  /** A separator at the very end starts no further part. */
  public static String[] splitString(String text, String separator) {
    if (isEmpty(text)) return new String[0];
    String[] parts = text.split(Pattern.quote(separator), -1);
    return parts[parts.length - 1].isEmpty() ? Arrays.copyOf(parts, parts.length - 1) : parts;
  }

  public static String replace(String text, String from, String to) {
    return text == null || from == null || to == null ? null : text.replace(from, to);
  }

  public static String rightPad(String text, int length) {
    return (nullToEmpty(text) + " ".repeat(length)).substring(0, length);
  }

  public static double round(double value, int places) {
    return Double.isFinite(value) ? BigDecimal.valueOf(value).setScale(places, RoundingMode.HALF_EVEN).doubleValue()
        : value;
  }

  public static String getStackTracker(Throwable thrown) {
    StringWriter text = new StringWriter();
    thrown.printStackTrace(new PrintWriter(text));
    return text.toString();
  }

  private static <T> T parsed(Supplier<T> parse, T otherwise) {
    try {
      return parse.get();
    } catch (RuntimeException noNumber) {
      return otherwise;
    }
  }
}
