package samovar.clover;

import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.text.ParsePosition;
import java.text.SimpleDateFormat;
import java.util.Arrays;
import java.util.Iterator;
import java.util.Locale;
import java.util.TimeZone;
import java.util.function.Supplier;
import org.jetel.exception.BadDataFormatException;
import org.jetel.metadata.DataFieldType;
import samovar.bridge.Type;

/** A field's FieldMetadata of src/clover/metadata.hpp. A text that is not given is null. */
public final class FieldFacts {
  public final String name, label, format, defaultValue, delimiter, nullText;
  public final DataFieldType type;
  public final int size, length, scale;
  public final boolean isNullable, isVersion4;
  /** Of its column. A list or a map is only passed on, as bytes. */
  public final Type storage;

  private final String dateMask, locale, zone;
  private java.text.Format spelling;

  public FieldFacts(Object[] described) {
    Iterator<Object> parts = Arrays.asList(described).iterator();
    Supplier<String> text = () -> parts.next() instanceof String given && !given.isEmpty() ? given : null;
    Supplier<Integer> number = () -> ((Long) parts.next()).intValue();
    name = text.get();
    label = text.get();
    format = text.get();
    defaultValue = (String) parts.next();
    delimiter = text.get();
    nullText = (String) parts.next();
    dateMask = text.get();
    locale = text.get();
    zone = text.get();
    type = DataFieldType.values()[number.get()];
    storage = Type.of(number.get());
    size = number.get();
    length = number.get();
    scale = number.get();
    isNullable = (Boolean) parts.next();
    isVersion4 = (Boolean) parts.next();
  }

  /** What reads and writes a date or a number. Null for a number without a format. */
  public java.text.Format spelling() {
    if (spelling != null) return spelling;
    Locale language = locale == null ? Locale.getDefault() : Locale.forLanguageTag(locale.replaceAll("[._]", "-"));
    if (type == DataFieldType.DATE) {
      SimpleDateFormat dates = new SimpleDateFormat(dateMask, language);
      dates.setLenient(false);
      if (zone != null) dates.setTimeZone(TimeZone.getTimeZone(zone));
      spelling = dates;
    } else if (format != null) {
      DecimalFormat numbers = new DecimalFormat(format, DecimalFormatSymbols.getInstance(language));
      numbers.setParseBigDecimal(true);
      spelling = numbers;
    }
    return spelling;
  }

  /** All of the text, by {@link #spelling}. */
  public Object parse(String text) {
    ParsePosition position = new ParsePosition(0);
    Object value = spelling().parseObject(text, position);
    if (value == null || !text.substring(position.getIndex()).isBlank()) throw unfit(text);
    return value;
  }

  public BadDataFormatException unfit(Object value) {
    return new BadDataFormatException("the " + type + " field \"" + name + "\" cannot hold " + (value == null ? "null"
        : "\"" + value + "\""));
  }
}
