package org.jetel.data.primitive;

public class CloverDouble implements Numeric {
  private Double value;

  public CloverDouble(double given) { value = Double.isNaN(given) ? null : Double.valueOf(given); }

  @Override public Number number() { return value; }
  @Override public void setValue(Number given) { value = given == null ? null : given.doubleValue(); }
  @Override public String toString() { return isNull() ? "" : value.toString(); }
}
