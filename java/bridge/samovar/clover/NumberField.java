package samovar.clover;

import java.math.BigDecimal;
import org.jetel.data.DataField;
import org.jetel.data.primitive.Numeric;
import org.jetel.metadata.DataFieldMetadata;
import org.jetel.metadata.DataFieldType;

/** What the four kinds of numeric field share. */
public abstract class NumberField extends DataField implements Numeric {
  protected NumberField(DataFieldMetadata metadata) { super(metadata); }

  /** The number in the field's own class. May throw ArithmeticException. */
  protected abstract Number narrowed(Number number);

  @Override public Number number() { return (Number) held(); }
  @Override public void setValue(Number value) { setValue((Object) value); }
  @Override protected Object zero() { return 0L; }

  @Override
  protected Object fitted(Object value) {
    Object plain = value instanceof Numeric numeric ? numeric.number() : value;
    if (plain == null || (plain instanceof Double fraction && fraction.isNaN())) return null;
    try {
      return narrowed((Number) plain);
    } catch (ArithmeticException | ClassCastException | NumberFormatException unfit) {
      throw metadata.facts.unfit(value);
    }
  }

  @Override
  protected Object parsed(String text) {
    try {
      if (metadata.facts.spelling() != null) return metadata.facts.parse(text);
      if (metadata.getDataType() == DataFieldType.NUMBER) return Double.valueOf(text);
      return metadata.getDataType() == DataFieldType.DECIMAL ? new BigDecimal(text) : Long.valueOf(text);
    } catch (NumberFormatException unfit) {
      throw metadata.facts.unfit(text);
    }
  }

  @Override
  public int compareTo(Object other) {
    if (other instanceof Number right && !isNull()) return Arithmetic.compare(number(), right);
    return compareTo(other instanceof Numeric right ? right : null);
  }

  @Override
  public String toString() {
    return isNull() || metadata.facts.spelling() == null ? super.toString() : metadata.facts.spelling().format(held());
  }
}
