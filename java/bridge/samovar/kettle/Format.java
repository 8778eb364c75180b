package samovar.kettle;

import java.nio.charset.Charset;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.text.NumberFormat;
import java.text.SimpleDateFormat;
import java.util.Locale;
import java.util.TimeZone;
import org.pentaho.di.core.Const;

/** How a field's values are spelt, as Format in src/data/field.hpp. Null stands for the default. */
public final class Format implements Cloneable {
  public String mask, decimal, group, currency, locale, zone, encoding;
  public int length = -1, precision = -1, trim;
  public boolean isLenientDate, isLenientNumber;
  String writingMask; // What the engine writes the field with, until the user's code changes the field.

  private DecimalFormat reader, writer;
  private SimpleDateFormat dates;

  /** Forgets what was derived from the members. */
  public Format changed() {
    writingMask = null;
    reader = writer = null;
    dates = null;
    return this;
  }

  public Charset charset() {
    return Const.isEmpty(encoding) ? Charset.defaultCharset() : Charset.forName(encoding);
  }

  DecimalFormat numberReader() {
    if (reader == null) reader = numbers(mask);
    return reader;
  }

  DecimalFormat numberWriter(boolean isWhole) {
    if (writer == null) writer = numbers(maskOr(isWhole ? "####0;-####0" : "####0.0#########;-####0.0#########"));
    return writer;
  }

  String maskOr(String usual) {
    return Const.NVL(mask, Const.NVL(writingMask, usual));
  }

  SimpleDateFormat dates(String pattern) {
    if (dates == null || !dates.toPattern().equals(pattern)) {
      dates = new SimpleDateFormat(pattern, locale == null ? Locale.getDefault()
          : Locale.forLanguageTag(locale.replace('_', '-')));
      dates.setLenient(isLenientDate);
      if (zone != null) dates.setTimeZone(TimeZone.getTimeZone(zone));
    }
    return dates;
  }

  private DecimalFormat numbers(String pattern) {
    DecimalFormat numbers = (DecimalFormat) NumberFormat.getInstance();
    DecimalFormatSymbols symbols = numbers.getDecimalFormatSymbols();
    if (!Const.isEmpty(decimal)) symbols.setDecimalSeparator(decimal.charAt(0));
    if (!Const.isEmpty(group)) symbols.setGroupingSeparator(group.charAt(0));
    if (!Const.isEmpty(currency)) symbols.setCurrencySymbol(currency);
    numbers.setDecimalFormatSymbols(symbols);
    if (!Const.isEmpty(pattern)) numbers.applyPattern(pattern);
    return numbers;
  }

  @Override
  public Format clone() {
    try {
      Format copy = ((Format) super.clone()).changed();
      copy.writingMask = writingMask;
      return copy;
    } catch (CloneNotSupportedException impossible) {
      throw new AssertionError(impossible);
    }
  }
}
