package org.jetel.metadata;

import samovar.clover.FieldFacts;

public class DataFieldMetadata {
  public static final char STRING_FIELD = 'S', INTEGER_FIELD = 'i', LONG_FIELD = 'l', NUMERIC_FIELD = 'N',
      DECIMAL_FIELD = 'd', DATE_FIELD = 'D', DATETIME_FIELD = 'T', BOOLEAN_FIELD = 'b', BYTE_FIELD = 'B',
      BYTE_FIELD_COMPRESSED = 'Z', UNKNOWN_FIELD = ' ';
  public static final String STRING_TYPE = "string", INTEGER_TYPE = "integer", LONG_TYPE = "long",
      NUMERIC_TYPE = "number", DECIMAL_TYPE = "decimal", DATE_TYPE = "date", BOOLEAN_TYPE = "boolean", BYTE_TYPE =
          "byte";

  /** Not Clover's: all that the engine says of the field. */
  public final FieldFacts facts;
  private final int number;

  DataFieldMetadata(FieldFacts facts, int number) {
    this.facts = facts;
    this.number = number;
  }

  public static String type2Str(char letter) {
    for (DataFieldType type : DataFieldType.values()) {
      if (type.getShortName() == letter) return type.getName();
    }
    return "unknown";
  }

  public String getName() { return facts.name; }
  public String getLabel() { return facts.label; }
  public String getLabelOrName() { return facts.label == null ? facts.name : facts.label; }
  public int getNumber() { return number; }
  public char getType() { return facts.type.getShortName(); }
  public DataFieldType getDataType() { return facts.type; }
  public String getTypeAsString() { return facts.type.getName(); }
  public boolean isNumeric() { return facts.type.isNumeric(); }
  public boolean isNullable() { return facts.isNullable; }
  public int getSize() { return facts.size; }
  public String getDelimiter() { return facts.delimiter; }
  public String getFormatStr() { return facts.format; }
  public String getFormat() { return facts.format; }
  public String getDefaultValueStr() { return facts.defaultValue; }
  public boolean isDefaultValueSet() { return facts.defaultValue != null; }
  public String getNullValue() { return facts.nullText; }

  /** Whether each of its values fits the other field, or has a text there. */
  public boolean isSubtype(DataFieldMetadata other) {
    DataFieldType own = facts.type, wider = other.facts.type;
    return own == wider || (own.isNumeric() && wider.isNumeric() && own.compareTo(wider) < 0)
        || wider == DataFieldType.STRING;
  }

  @Override
  public String toString() { return getName() + " " + facts.type; }
}
