package org.jetel.data;

import java.util.regex.Pattern;
import org.jetel.metadata.DataFieldMetadata;

public class BooleanDataField extends DataField {
  private static final Pattern YES = Pattern.compile("(?i)true|t|yes|y|1"), NO = Pattern.compile("(?i)false|f|no|n|0");

  public BooleanDataField(DataFieldMetadata metadata) { super(metadata); }

  public boolean getBoolean() { return Boolean.TRUE.equals(held()); }
  public void setValue(boolean value) { hold(value); }

  @Override public Boolean getValue() { return (Boolean) held(); }
  @Override protected Object zero() { return false; }

  @Override
  protected Object fitted(Object value) {
    if (value instanceof Boolean) return value;
    throw metadata.facts.unfit(value);
  }

  @Override
  protected Object parsed(String text) {
    return YES.matcher(text).matches() ? true : NO.matcher(text).matches() ? false : text;
  }
}
