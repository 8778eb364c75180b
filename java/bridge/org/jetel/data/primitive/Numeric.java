package org.jetel.data.primitive;

import java.math.BigDecimal;
import samovar.clover.Arithmetic;
import samovar.clover.LooseDecimal;

/** A number that changes in place. A null reads as the least int or long, or as NaN, and spreads in arithmetic. */
public interface Numeric {
  /** Not Clover's: a Long, a Double, a BigDecimal or null. */
  Number number();
  void setValue(Number value);

  default boolean isNull() { return number() == null; }
  default void setNull() { setValue((Number) null); }
  default void setValue(int value) { setValue(value == Integer.MIN_VALUE ? null : Long.valueOf(value)); }
  default void setValue(long value) { setValue(value == Long.MIN_VALUE ? null : Long.valueOf(value)); }
  default void setValue(double value) { setValue(Double.isNaN(value) ? null : Double.valueOf(value)); }
  default void setValue(Numeric value) { setValue(value == null ? null : value.number()); }
  default int getInt() { return isNull() ? Integer.MIN_VALUE : Math.toIntExact(getLong()); }
  default long getLong() { return isNull() ? Long.MIN_VALUE : Arithmetic.whole(number()); }
  default double getDouble() { return isNull() ? Double.NaN : number().doubleValue(); }
  default BigDecimal getBigDecimal() { return isNull() ? null : Arithmetic.exact(number()); }
  default Decimal getDecimal() { return DecimalFactory.getDecimal(getBigDecimal()); }
  default Decimal getDecimal(int precision, int scale) { return new LooseDecimal(getBigDecimal(), precision, scale); }

  default Numeric duplicateNumeric() {
    if (number() instanceof BigDecimal) return getDecimal();
    return number() instanceof Double ? new CloverDouble(getDouble()) : new CloverLong(getLong());
  }

  default int compareTo(Numeric other) {
    if (isNull() || other == null || other.isNull()) return isNull() ? -1 : 1;
    return Arithmetic.compare(number(), other.number());
  }

  default void add(Numeric other) { setValue(Arithmetic.apply('+', number(), other.number())); }
  default void sub(Numeric other) { setValue(Arithmetic.apply('-', number(), other.number())); }
  default void mul(Numeric other) { setValue(Arithmetic.apply('*', number(), other.number())); }
  default void div(Numeric other) { setValue(Arithmetic.apply('/', number(), other.number())); }
  default void mod(Numeric other) { setValue(Arithmetic.apply('%', number(), other.number())); }
  default void neg() { setValue(Arithmetic.apply('*', number(), -1)); }

  default void abs() {
    if (getDouble() < 0) neg();
  }
}
