package samovar.bridge;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.sql.Timestamp;
import java.util.Arrays;
import java.util.Date;

/**
 * The values of one field in a {@link Batch}. Use only the getters and adders of its type: longs for an integer and for
 * the milliseconds of a date or timestamp, and bytes also for a string's UTF-8. Those of objects give and take null.
 *
 * <p>Each value has a mark and a word. The word is the value, a double's bits, or the start and size (32 bits each) of
 * its bytes. A decimal's word is its unscaled part and its extra the scale, unless it is spelt out in the bytes. A
 * timestamp's extra is the nanoseconds within its millisecond.
 */
public final class Column {
  private static final byte PLAIN = 0;
  private static final byte NULL = 1;
  private static final byte SPELT = 2;
  private static final int FIRST_CAPACITY = 64;
  private static final int DIGITS_IN_A_WORD = 18;
  private static final int NANOS_PER_MILLI = 1_000_000;

  private final Type type;
  private final int rowMask; // 0 for a constant.
  private int count;
  private int byteCount;
  private byte[] marks;
  private long[] words;
  private int[] extras;
  private byte[] bytes;

  Column(Type type) {
    this.type = type;
    rowMask = -1;
    allocate(FIRST_CAPACITY, 0);
  }

  Column(ByteBuffer block) {
    type = Type.of(block.getInt());
    count = block.getInt();
    byteCount = block.getInt();
    rowMask = count == 1 ? 0 : -1;
    allocate(count, byteCount);
    block.get(marks).asLongBuffer().get(words);
    skip(block, 8 * words.length).asIntBuffer().get(extras);
    skip(block, 4 * extras.length).get(bytes);
  }

  public Type type() {
    return type;
  }

  public boolean isNull(int row) {
    return marks[row & rowMask] == NULL;
  }

  public long getLong(int row) {
    return words[row & rowMask];
  }

  public double getDouble(int row) {
    return Double.longBitsToDouble(getLong(row));
  }

  public boolean getBoolean(int row) {
    return getLong(row) != 0;
  }

  public String getString(int row) {
    long word = getLong(row);
    return isNull(row) ? null : new String(bytes, (int) (word >> 32), (int) word, StandardCharsets.UTF_8);
  }

  public byte[] getBytes(int row) {
    int start = (int) (getLong(row) >> 32);
    return isNull(row) ? null : Arrays.copyOfRange(bytes, start, start + (int) getLong(row));
  }

  public BigDecimal getDecimal(int row) {
    if (marks[row & rowMask] == PLAIN) return BigDecimal.valueOf(getLong(row), extras[row & rowMask]);
    return isNull(row) ? null : new BigDecimal(getString(row));
  }

  public Timestamp getTimestamp(int row) {
    if (isNull(row)) return null;
    Timestamp time = new Timestamp(getLong(row));
    time.setNanos(time.getNanos() + extras[row & rowMask]);
    return time;
  }

  /** Null, or an instance of the type's {@link Type#valueClass}. */
  public Object get(int row) {
    if (isNull(row)) return null;
    return switch (type) {
      case STRING -> getString(row);
      case INTEGER -> getLong(row);
      case NUMBER -> getDouble(row);
      case DECIMAL -> getDecimal(row);
      case BOOLEAN -> getBoolean(row);
      case DATE -> new Date(getLong(row));
      case TIMESTAMP -> getTimestamp(row);
      case BINARY, LIST, MAP -> getBytes(row);
    };
  }

  public void addNull() {
    append(NULL, 0);
  }

  public void addLong(long value) {
    append(PLAIN, value);
  }

  public void addDouble(double value) {
    addLong(Double.doubleToRawLongBits(value));
  }

  public void addBoolean(boolean value) {
    addLong(value ? 1 : 0);
  }

  public void addString(String value) {
    addBytes(value == null ? null : value.getBytes(StandardCharsets.UTF_8));
  }

  public void addBytes(byte[] value) {
    if (value == null) addNull();
    else append(PLAIN, keep(value, 0, value.length));
  }

  public void addDecimal(BigDecimal value) {
    if (value == null) {
      addNull();
    } else if (value.precision() <= DIGITS_IN_A_WORD && Math.abs(value.scale()) <= Short.MAX_VALUE) {
      addLong(value.scaleByPowerOfTen(value.scale()).longValue());
      extras[count - 1] = value.scale();
    } else {
      byte[] text = value.toString().getBytes(StandardCharsets.US_ASCII);
      append(SPELT, keep(text, 0, text.length));
    }
  }

  /** Also takes a plain Date. */
  public void addTimestamp(Date value) {
    if (value == null) addNull();
    else addTimestamp(value.getTime(), value instanceof Timestamp time ? time.getNanos() % NANOS_PER_MILLI : 0);
  }

  public void addTimestamp(long millis, int nanosWithinMilli) {
    addLong(millis);
    extras[count - 1] = nanosWithinMilli;
  }

  /** Takes what {@link #get} gives, and throws ClassCastException for anything else. */
  public void add(Object value) {
    if (value == null) {
      addNull();
      return;
    }
    switch (type) {
      case STRING -> addString((String) value);
      case INTEGER -> addLong((Long) value);
      case NUMBER -> addDouble((Double) value);
      case DECIMAL -> addDecimal((BigDecimal) value);
      case BOOLEAN -> addBoolean((Boolean) value);
      case DATE -> addLong(((Date) value).getTime());
      case TIMESTAMP -> addTimestamp((Date) value);
      case BINARY, LIST, MAP -> addBytes((byte[]) value);
    }
  }

  void clear() {
    count = 0;
    byteCount = 0;
  }

  long packedSize() {
    return 12 + 13L * count + byteCount;
  }

  void pack(ByteBuffer block, int rows) {
    if (rowMask != 0 && count < rows) throw new IllegalStateException("a column has fewer values than its batch");
    int values = Math.min(count, rows);
    int extraCount = extras.length == 0 ? 0 : values;
    block.putInt(type.ordinal()).putInt(values).putInt(byteCount);
    block.put(marks, 0, values).asLongBuffer().put(words, 0, values);
    skip(block, 8 * values).asIntBuffer().put(extras, 0, extraCount);
    skip(block, 4 * extraCount).put(bytes, 0, byteCount);
  }

  private static ByteBuffer skip(ByteBuffer block, int size) {
    return block.position(block.position() + size);
  }

  private void allocate(int values, int size) {
    marks = new byte[values];
    words = new long[values];
    extras = new int[type == Type.DECIMAL || type == Type.TIMESTAMP ? values : 0];
    bytes = new byte[size];
  }

  private void append(byte mark, long word) {
    if (count == words.length) {
      marks = Arrays.copyOf(marks, 2 * count);
      words = Arrays.copyOf(words, 2 * count);
      extras = Arrays.copyOf(extras, 2 * extras.length);
    }
    marks[count] = mark;
    words[count++] = word;
  }

  private long keep(byte[] source, int start, int size) {
    int end = Math.addExact(byteCount, size);
    if (end > bytes.length) bytes = Arrays.copyOf(bytes, Math.max(end, 2 * bytes.length));
    System.arraycopy(source, start, bytes, byteCount, size);
    long word = (long) byteCount << 32 | size;
    byteCount = end;
    return word;
  }
}
