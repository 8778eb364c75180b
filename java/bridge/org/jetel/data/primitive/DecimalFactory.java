package org.jetel.data.primitive;

import java.math.BigDecimal;
import samovar.clover.LooseDecimal;

public class DecimalFactory {
  private static final int USUAL_PRECISION = 12, USUAL_SCALE = 2;

  public static Decimal getDecimal() { return getDecimal(USUAL_PRECISION, USUAL_SCALE); }
  public static Decimal getDecimal(int precision, int scale) { return new LooseDecimal(null, precision, scale); }
  public static Decimal getDecimal(int value) { return getDecimal(BigDecimal.valueOf(value)); }
  public static Decimal getDecimal(long value) { return getDecimal(BigDecimal.valueOf(value)); }
  public static Decimal getDecimal(double value) { return getDecimal(BigDecimal.valueOf(value)); }
  public static Decimal getDecimal(String text) { return getDecimal(new BigDecimal(text)); }
  public static Decimal getDecimal(int value, int precision, int scale) {
    return getDecimal(value).getDecimal(precision, scale);
  }
  public static Decimal getDecimal(long value, int precision, int scale) {
    return getDecimal(value).getDecimal(precision, scale);
  }
  public static Decimal getDecimal(double value, int precision, int scale) {
    return getDecimal(value).getDecimal(precision, scale);
  }
  public static Decimal getDecimal(Decimal value, int precision, int scale) {
    return value.getDecimal(precision, scale);
  }

  public static Decimal getDecimal(BigDecimal value) {
    return value == null ? getDecimal() : new LooseDecimal(value, value.precision(), value.scale());
  }
}
