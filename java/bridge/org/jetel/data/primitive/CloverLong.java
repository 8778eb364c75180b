package org.jetel.data.primitive;

import samovar.clover.Arithmetic;

public class CloverLong implements Numeric {
  private Long value;

  public CloverLong(long given) { value = given == Long.MIN_VALUE ? null : Long.valueOf(given); }

  @Override public Number number() { return value; }
  @Override public void setValue(Number given) { value = given == null ? null : Arithmetic.whole(given); }
  @Override public String toString() { return isNull() ? "" : value.toString(); }
}
