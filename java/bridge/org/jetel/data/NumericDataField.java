package org.jetel.data;

import org.jetel.metadata.DataFieldMetadata;
import samovar.clover.NumberField;

public class NumericDataField extends NumberField {
  public NumericDataField(DataFieldMetadata metadata) { super(metadata); }

  @Override public Double getValue() { return (Double) held(); }
  @Override protected Number narrowed(Number number) { return number.doubleValue(); }
}
