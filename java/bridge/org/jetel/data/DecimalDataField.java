package org.jetel.data;

import java.math.BigDecimal;
import java.math.RoundingMode;
import org.jetel.data.primitive.Decimal;
import org.jetel.metadata.DataFieldMetadata;
import samovar.clover.Arithmetic;
import samovar.clover.LooseDecimal;
import samovar.clover.NumberField;

public class DecimalDataField extends NumberField {
  public DecimalDataField(DataFieldMetadata metadata) { super(metadata); }

  @Override public Decimal getValue() { return isNull() ? null : getDecimal(); }

  /** Changing it changes the field. */
  @Override
  public Decimal getDecimal() {
    return new LooseDecimal(null, metadata.facts.length, metadata.facts.scale) {
      @Override public Number number() { return DecimalDataField.this.number(); }
      @Override public void setValue(Number value) { DecimalDataField.this.setValue(value); }
    };
  }

  @Override
  protected Number narrowed(Number number) {
    BigDecimal cut = Arithmetic.exact(number).setScale(metadata.facts.scale, RoundingMode.DOWN);
    if (cut.precision() > metadata.facts.length) throw new ArithmeticException();
    return cut;
  }
}
