package org.jetel.metadata;

import java.util.Locale;

/** In the order of FieldType in src/clover/metadata.hpp. */
public enum DataFieldType {
  STRING('S'), INTEGER('i'), LONG('l'), NUMBER('N'), DECIMAL('d'), DATE('D'), BOOLEAN('b'), BYTE('B');

  private final char letter;

  DataFieldType(char letter) { this.letter = letter; }

  public char getShortName() { return letter; }
  public String getName() { return name().toLowerCase(Locale.ROOT); }
  public boolean isNumeric() { return compareTo(INTEGER) >= 0 && compareTo(DECIMAL) <= 0; }

  @Override
  public String toString() { return getName(); }
}
