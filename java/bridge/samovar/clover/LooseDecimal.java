package samovar.clover;

import java.math.BigDecimal;
import org.jetel.data.primitive.Decimal;
import org.jetel.data.primitive.Numeric;

/** A decimal outside a field. It keeps all its digits, and is cut when it is written or stored. */
public class LooseDecimal implements Decimal {
  private final int precision, scale;
  private BigDecimal value;

  public LooseDecimal(BigDecimal value, int precision, int scale) {
    this.value = value;
    this.precision = precision;
    this.scale = scale;
  }

  @Override public Number number() { return value; }
  @Override public void setValue(Number given) { value = given == null ? null : Arithmetic.exact(given); }
  @Override public int getPrecision() { return precision; }
  @Override public int getScale() { return scale; }
  @Override public Decimal createCopy() { return new LooseDecimal(getBigDecimal(), precision, scale); }
  @Override public String toString() { return isNull() ? "" : getBigDecimalOutput().toString(); }
  @Override public boolean equals(Object other) { return other instanceof Numeric right && compareTo(right) == 0; }
  @Override public int hashCode() { return Double.hashCode(getDouble()); }
}
