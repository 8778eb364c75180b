package org.jetel.util.string;

/** The text of a string field in Clover 4, which changes in place. */
public class CloverString implements CharSequence {
  private final StringBuilder text;

  public CloverString(CharSequence text) { this.text = new StringBuilder(text); }

  public void setLength(int length) { text.setLength(length); }
  public int indexOf(String part) { return text.indexOf(part); }
  public String substring(int start) { return text.substring(start); }
  public String substring(int start, int end) { return text.substring(start, end); }

  public CloverString append(CharSequence more) {
    text.append(more);
    return this;
  }

  @Override public int length() { return text.length(); }
  @Override public char charAt(int index) { return text.charAt(index); }
  @Override public CharSequence subSequence(int start, int end) { return substring(start, end); }
  @Override public String toString() { return text.toString(); }
  @Override public boolean equals(Object other) {
    return other instanceof CharSequence right && toString().contentEquals(right);
  }
  @Override public int hashCode() { return toString().hashCode(); }
}
