package org.jetel.data.primitive;

import java.math.BigDecimal;
import java.math.RoundingMode;

public interface Decimal extends Numeric {
  int getPrecision();
  int getScale();
  Decimal createCopy();

  default void setValue(BigDecimal value) { setValue((Number) value); }
  default boolean isNaN() { return isNull(); }

  default BigDecimal getBigDecimalOutput() {
    return isNull() ? null : getBigDecimal().setScale(getScale(), RoundingMode.DOWN);
  }
}
