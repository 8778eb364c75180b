package org.jetel.data;

import org.jetel.metadata.DataFieldMetadata;
import org.jetel.util.string.CloverString;

public class StringDataField extends DataField implements CharSequence {
  private CharSequence lent; // What getValue gave, and the user's code may have changed since.

  public StringDataField(DataFieldMetadata metadata) { super(metadata); }

  @Override public Object held() { return lent == null ? super.held() : lent.toString(); }

  @Override
  public void hold(Object value) {
    lent = null;
    super.hold(value);
  }

  /** A StringBuilder in Clover 2.3, and a CloverString in 4. */
  @Override
  public CharSequence getValue() {
    if (lent == null && !isNull()) {
      lent = metadata.facts.isVersion4 ? new CloverString(text()) : new StringBuilder(text());
    }
    return lent;
  }

  @Override
  public void setValue(Object value) {
    Object text = value instanceof DataField field && !field.isNull() ? field.toString() : value;
    boolean isBlank = !metadata.facts.isVersion4 && text instanceof CharSequence given && given.length() == 0;
    super.setValue(isBlank && metadata.isNullable() ? null : text);
  }

  public CharSequence getCharSequence() { return getValue(); }
  public void append(CharSequence more) { setValue(text() + more); }

  @Override public int length() { return text().length(); }
  @Override public char charAt(int index) { return text().charAt(index); }
  @Override public CharSequence subSequence(int start, int end) { return text().substring(start, end); }
  @Override protected Object parsed(String text) { return text; }
  @Override protected Object zero() { return ""; }
  @Override public boolean equals(Object other) {
    return !isNull() && other instanceof CharSequence right && text().contentEquals(right);
  }
  @Override public int hashCode() { return text().hashCode(); }

  @Override
  protected Object fitted(Object value) {
    if (value instanceof char[] letters) return new String(letters);
    if (value instanceof CharSequence) return value.toString();
    throw metadata.facts.unfit(value.getClass().getName() + " " + value);
  }

  private String text() { return isNull() ? "" : (String) held(); }
}
