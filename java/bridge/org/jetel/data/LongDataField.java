package org.jetel.data;

import org.jetel.metadata.DataFieldMetadata;
import samovar.clover.Arithmetic;
import samovar.clover.NumberField;

public class LongDataField extends NumberField {
  public LongDataField(DataFieldMetadata metadata) { super(metadata); }

  @Override public Long getValue() { return (Long) held(); }

  @Override
  protected Number narrowed(Number number) {
    long whole = Arithmetic.whole(number);
    return whole == Long.MIN_VALUE ? null : Long.valueOf(whole);
  }
}
