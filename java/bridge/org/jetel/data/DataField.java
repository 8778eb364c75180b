package org.jetel.data;

import java.util.Objects;
import org.jetel.metadata.DataFieldMetadata;

/** Each kind of field says what it makes of a value and of a text. It holds the class that its column takes. */
public abstract class DataField implements Comparable<Object> {
  protected final DataFieldMetadata metadata;
  private Object held;

  protected DataField(DataFieldMetadata metadata) { this.metadata = metadata; }

  /** `value` is not null. Null if the field's type counts it as null. */
  protected abstract Object fitted(Object value);
  protected abstract Object parsed(String text);
  protected abstract Object zero();

  /** Not Clover's: the value as a {@link Column} gives and takes it. */
  public Object held() { return held; }
  public void hold(Object value) { held = value; }

  public DataFieldMetadata getMetadata() { return metadata; }
  public char getType() { return metadata.getType(); }
  public boolean isNull() { return held == null; }
  public Object getValue() { return held; }
  public Object getValueDuplicate() { return duplicate().getValue(); }
  public void copyFrom(DataField from) { setValue(from); }

  public void setValue(Object value) {
    Object plain = value instanceof DataField field ? field.held() : value;
    Object fitted = plain == null ? null : fitted(plain);
    if (fitted == null && !metadata.isNullable()) setToDefaultValue();
    else hold(fitted);
  }

  public void setValue(DataField from) { setValue((Object) from); }

  public void setNull(boolean isNull) {
    if (isNull || isNull()) setValue(isNull ? null : zero());
  }

  public void setToDefaultValue() {
    String text = metadata.getDefaultValueStr();
    if (text == null && !metadata.isNullable()) throw metadata.facts.unfit(null);
    hold(text == null ? null : text.isEmpty() ? fitted(zero()) : fitted(parsed(text)));
  }

  public void reset() {
    if (metadata.isNullable()) hold(null);
    else if (metadata.isDefaultValueSet()) setToDefaultValue();
    else hold(fitted(zero()));
  }

  public void fromString(CharSequence text) {
    setValue(text == null || text.length() == 0 || metadata.getNullValue().contentEquals(text) ? null
        : parsed(text.toString()));
  }

  public DataField duplicate() {
    DataField copy = DataFieldFactory.createDataField(metadata, false);
    copy.hold(isNull() ? null : fitted(held()));
    return copy;
  }

  /** Null is less than all, itself too. */
  @Override
  @SuppressWarnings("unchecked")
  public int compareTo(Object other) {
    Object right = other instanceof DataField field ? field.held() : other;
    if (isNull() || right == null) return isNull() ? -1 : 1;
    return ((Comparable<Object>) held()).compareTo(fitted(right));
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof DataField field && !isNull() && Objects.deepEquals(held(), field.held());
  }

  @Override
  public int hashCode() { return Objects.hashCode(held()); }

  @Override
  public String toString() { return isNull() ? metadata.getNullValue() : held().toString(); }
}
