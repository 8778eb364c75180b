package samovar.kettle;

import java.math.BigDecimal;
import java.sql.Timestamp;
import java.text.DecimalFormat;
import java.text.ParsePosition;
import java.util.Date;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.pentaho.di.core.Const;
import org.pentaho.di.core.row.ValueMeta;

/** The conversions of docs/values.md, for single values. Masks are Java's own here. */
public final class Conversions {
  private static final String DATE_MASK = "yyyy/MM/dd HH:mm:ss.SSS";
  private static final Pattern FRACTION = Pattern.compile("S{4,}$");
  private static final int NANOS_PER_MILLI = 1_000_000;

  private Conversions() {}

  /** `value` is not null. Throws IllegalArgumentException, ClassCastException or ArithmeticException. */
  public static Object convert(Object value, int from, int to, Format format) {
    if (from == ValueMeta.TYPE_STRING) return read(trimmed(value.toString(), format.trim), to, format);
    if (from == to) return value instanceof Number number ? fromNumber(number, to) : value;
    if (to == ValueMeta.TYPE_STRING) return write(value, from, format);
    if (value instanceof Date date) {
      return to == ValueMeta.TYPE_DATE ? date : to == ValueMeta.TYPE_TIMESTAMP ? new Timestamp(date.getTime())
          : fromNumber(date.getTime(), to);
    }
    return fromNumber(value instanceof Boolean flag ? Long.valueOf(flag ? 1 : 0) : (Number) value, to);
  }

  private static String trimmed(String text, int sides) {
    return switch (sides) {
      case ValueMeta.TRIM_TYPE_LEFT -> text.stripLeading();
      case ValueMeta.TRIM_TYPE_RIGHT -> text.stripTrailing();
      case ValueMeta.TRIM_TYPE_BOTH -> text.strip();
      default -> text;
    };
  }

  private static Object fromNumber(Number number, int to) {
    return switch (to) {
      case ValueMeta.TYPE_INTEGER -> number instanceof Long ? number : (Object) whole(number);
      case ValueMeta.TYPE_NUMBER -> number instanceof Double ? number : (Object) number.doubleValue();
      case ValueMeta.TYPE_BIGNUMBER -> number instanceof BigDecimal ? number : new BigDecimal(number.toString());
      case ValueMeta.TYPE_BOOLEAN -> Math.abs(number.doubleValue()) >= 1;
      case ValueMeta.TYPE_DATE -> new Date(number.longValue());
      case ValueMeta.TYPE_TIMESTAMP -> withNanos(Math.floorDiv(number.longValue(), NANOS_PER_MILLI),
          Math.floorMod(number.longValue(), 1000 * NANOS_PER_MILLI));
      default -> throw new IllegalArgumentException(number + " cannot be read as " + ValueMeta.getTypeDesc(to));
    };
  }

  private static long whole(Number number) {
    if (number instanceof Double fraction && !(Math.abs(fraction) >= 0x1p63)) return Math.round(fraction);
    return new BigDecimal(number.toString()).toBigInteger().longValueExact();
  }

  private static Timestamp withNanos(long millis, int nanos) {
    Timestamp time = new Timestamp(millis);
    time.setNanos(nanos);
    return time;
  }

  private static String write(Object value, int from, Format format) {
    if (value instanceof Boolean flag) return format.length >= 3 ? flag.toString() : flag ? "Y" : "N";
    if (value instanceof byte[] bytes) return new String(bytes, format.charset());
    if (value instanceof Number) return format.numberWriter(from == ValueMeta.TYPE_INTEGER).format(value);
    if (from != ValueMeta.TYPE_TIMESTAMP) {
      return value instanceof Date ? format.dates(format.maskOr(DATE_MASK)).format(value) : value.toString();
    }
    String mask = format.maskOr(DATE_MASK + "SSSSSS");
    Matcher fraction = FRACTION.matcher(mask);
    if (!fraction.find()) return format.dates(mask).format(value);
    int nanos = value instanceof Timestamp time ? time.getNanos() : Math.floorMod(((Date) value).getTime(),
        1000) * NANOS_PER_MILLI;
    String digits = String.format(Locale.ROOT, "%09d", nanos) + "0".repeat(fraction.group().length());
    return format.dates(mask.substring(0, fraction.start())).format(value)
        + digits.substring(0, fraction.group().length());
  }

  private static Object read(String text, int to, Format format) {
    if (to == ValueMeta.TYPE_STRING) return text;
    if (to == ValueMeta.TYPE_BINARY) return text.getBytes(format.charset());
    if (text.isEmpty()) return null;
    return switch (to) {
      case ValueMeta.TYPE_BOOLEAN -> Const.indexOfString(text, new String[] {"Y", "YES", "TRUE", "1"}) >= 0;
      case ValueMeta.TYPE_DATE -> readDate(text, Const.NVL(format.mask, DATE_MASK), format, new ParsePosition(0));
      case ValueMeta.TYPE_TIMESTAMP -> readTimestamp(text, format);
      default -> readNumber(text, to, format);
    };
  }

  private static Date readDate(String text, String mask, Format format, ParsePosition position) {
    Date date = format.dates(mask).parse(text, position);
    if (date == null) throw new IllegalArgumentException("\"" + text + "\" does not fit the mask \"" + mask + "\"");
    return date;
  }

  private static Timestamp readTimestamp(String text, Format format) {
    if (text.matches("\\d{4}-\\d\\d?-\\d\\d? \\d+:\\d+:\\d+(\\.\\d{1,9})?")) return Timestamp.valueOf(text);
    String mask = Const.NVL(format.mask, DATE_MASK + "SSSSSS");
    String seconds = FRACTION.matcher(mask).replaceFirst("");
    ParsePosition position = new ParsePosition(0);
    long millis = readDate(text, seconds, format, position).getTime();
    if (seconds.equals(mask)) return new Timestamp(millis);
    return withNanos(millis, Integer.parseInt((text.substring(position.getIndex()) + "000000000").substring(0, 9)));
  }

  private static Object readNumber(String text, int to, Format format) {
    DecimalFormat reader = format.numberReader();
    reader.setParseBigDecimal(to != ValueMeta.TYPE_NUMBER);
    ParsePosition position = new ParsePosition(0);
    Number number = reader.parse(text, position);
    if (number != null && (position.getIndex() == text.length() || format.isLenientNumber)) {
      return fromNumber(number, to);
    }
    if (to == ValueMeta.TYPE_BIGNUMBER) return new BigDecimal(text);
    throw new IllegalArgumentException("\"" + text + "\" is not a number");
  }
}
