package samovar.clover;

import java.util.Arrays;
import java.util.List;
import java.util.Properties;
import org.jetel.data.DataField;
import org.jetel.data.DataRecord;
import org.jetel.data.primitive.Numeric;
import org.jetel.metadata.DataRecordMetadata;
import org.jetel.util.primitive.TypedProperties;
import samovar.bridge.Batch;
import samovar.bridge.Type;

/** Records and values on their way to the engine. */
public final class Records {
  private Records() {}

  /** A port without an edge stays null. */
  static DataRecordMetadata[] metadataOf(Object[] ports) {
    return Arrays.stream(ports).map(port -> port == null ? null
        : new DataRecordMetadata((Object[]) port)).toArray(DataRecordMetadata[]::new);
  }

  static DataRecord[] blank(DataRecordMetadata[] ports) {
    return Arrays.stream(ports).map(port -> port == null ? null : new DataRecord(port)).toArray(DataRecord[]::new);
  }

  static List<Type> typesOf(DataRecordMetadata record) {
    return Arrays.stream(record.getFields()).map(field -> field.facts.storage).toList();
  }

  /** Names and values in turn. */
  static Properties propertiesOf(String[] pairs) {
    Properties properties = new TypedProperties();
    for (int i = 0; i < pairs.length; i += 2) properties.setProperty(pairs[i], pairs[i + 1]);
    return properties;
  }

  /** One row of fields or of plain values. */
  public static Batch rowOf(List<?> given) {
    Object[] values = given.stream().map(Records::plain).toArray();
    Batch row = new Batch(Arrays.stream(values).map(Records::typeOf).toArray(Type[]::new));
    for (int i = 0; i < values.length; i++) row.column(i).add(values[i]);
    row.endRow();
    return row;
  }

  private static Object plain(Object value) {
    if (value instanceof DataField field) return field.held();
    if (value instanceof Numeric numeric) return numeric.number();
    return value instanceof Integer whole ? (Object) whole.longValue() : value instanceof CharSequence
        ? value.toString() : value;
  }

  private static Type typeOf(Object value) {
    for (Type type : Type.values()) {
      if (value == null || type.valueClass.isInstance(value)) return type;
    }
    throw new IllegalArgumentException("no field can hold a " + value.getClass().getName());
  }
}
