package org.jetel.data;

import org.jetel.metadata.DataFieldMetadata;
import samovar.bridge.Failure;
import samovar.bridge.Type;
import samovar.clover.FieldFacts;

public class DataFieldFactory {
  public static DataField createDataField(DataFieldMetadata metadata, boolean isPlain) {
    if (metadata.facts.storage == Type.LIST || metadata.facts.storage == Type.MAP) return new Container(metadata);
    return switch (metadata.getDataType()) {
      case STRING -> new StringDataField(metadata);
      case INTEGER -> new IntegerDataField(metadata);
      case LONG -> new LongDataField(metadata);
      case NUMBER -> new NumericDataField(metadata);
      case DECIMAL -> new DecimalDataField(metadata);
      case DATE -> new DateDataField(metadata);
      case BOOLEAN -> new BooleanDataField(metadata);
      case BYTE -> new ByteDataField(metadata);
    };
  }

  /** A list or a map, which can only be copied to a field of its kind. */
  private static final class Container extends DataField {
    Container(DataFieldMetadata metadata) { super(metadata); }

    @Override
    public void setValue(Object value) {
      FieldFacts own = metadata.facts;
      if (value instanceof Container from && from.metadata.facts.storage == own.storage
          && from.metadata.facts.type == own.type) {
        hold(from.held());
      } else {
        super.setValue(value);
      }
    }

    @Override
    public DataField duplicate() {
      Container copy = new Container(metadata);
      copy.hold(held());
      return copy;
    }

    @Override
    public void reset() { hold(metadata.isNullable() ? null : new byte[0]); }

    @Override
    public Object getValue() { return zero(); }

    @Override
    public String toString() { return zero().toString(); }

    @Override
    protected Object fitted(Object value) { return zero(); }

    @Override
    protected Object parsed(String text) { return zero(); }

    @Override
    protected Object zero() {
      throw new Failure(Failure.Kind.UNSUPPORTED, "Java can only copy the list or map \"" + metadata.getName() + "\"");
    }
  }
}
