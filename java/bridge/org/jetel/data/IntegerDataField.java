package org.jetel.data;

import org.jetel.metadata.DataFieldMetadata;
import samovar.clover.Arithmetic;
import samovar.clover.NumberField;

public class IntegerDataField extends NumberField {
  public IntegerDataField(DataFieldMetadata metadata) { super(metadata); }

  @Override public Integer getValue() { return isNull() ? null : getInt(); }

  @Override
  protected Number narrowed(Number number) {
    int whole = Math.toIntExact(Arithmetic.whole(number));
    return whole == Integer.MIN_VALUE ? null : Long.valueOf(whole);
  }
}
