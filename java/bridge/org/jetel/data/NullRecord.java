package org.jetel.data;

import samovar.clover.NumberField;

/** In Clover 4, the record that an outer join lacks. Each field that is asked for is null. */
public final class NullRecord extends DataRecord {
  public static final NullRecord NULL_RECORD = new NullRecord();

  private static final DataField NOTHING = new NumberField(null) {
    @Override protected Number narrowed(Number number) { return number; }
    @Override public void setValue(Object value) {}
    @Override public String toString() { return ""; }
  };

  private NullRecord() { super(null); }

  @Override public DataField getField(int number) { return NOTHING; }
  @Override public DataField getField(String name) { return NOTHING; }
}
