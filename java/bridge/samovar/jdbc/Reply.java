package samovar.jdbc;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.TimeZone;

/**
 * Many rows for transports/jdbc.cpp, which reads them into its cells. A cell is a size of 4 bytes and then its bytes.
 * Where a row might start, there may be one of the negative marks instead.
 */
final class Reply {
  /** Four cells for each column follow their count. See {@link ResultColumn#describe}. */
  static final int COLUMNS = -2;
  /** A cell with the generated key follows. */
  static final int KEY = -3;
  /** A cell with the number of changed rows follows. */
  static final int END_OF_RUN = -4;

  static final int DONE = -5;

  private static final int NULL = -1;
  private static final int FULL_BYTES = 128 << 10;
  private static final int LONGEST_NUMBER = 20;
  private static final int LONGEST_TIME = 40;
  private static final long MILLIS_PER_DAY = 86_400_000;
  private static final long START_OF_1583 = -12_212_553_600_000L;
  private static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.nativeOrder());

  private byte[] bytes = new byte[1024];
  private int size;
  private int whole;

  boolean isFull() {
    return size >= FULL_BYTES;
  }

  /** What has been added so far is complete. */
  void endItem() {
    whole = size;
  }

  /** The complete items. It is empty afterwards. */
  byte[] take() {
    byte[] taken = Arrays.copyOf(bytes, whole);
    size = whole = 0;
    return taken;
  }

  void mark(int mark) {
    reserve(0);
    INT.set(bytes, size, mark);
    size += Integer.BYTES;
  }

  void addNull() {
    mark(NULL);
  }

  void add(String text) {
    add(text == null ? null : text.getBytes(StandardCharsets.UTF_8));
  }

  void add(byte[] value) {
    if (value == null) {
      addNull();
      return;
    }
    int start = reserve(value.length);
    System.arraycopy(value, 0, bytes, start, value.length);
    endCell(start + value.length);
  }

  void add(long value) {
    if (value == Long.MIN_VALUE) {
      add(Long.toString(value));
      return;
    }
    int at = reserve(LONGEST_NUMBER);
    if (value < 0) bytes[at++] = '-';
    int count = 1;
    for (long rest = Math.abs(value); rest >= 10; rest /= 10) count++;
    endCell(digits(at, Math.abs(value), count));
  }

  /** The date and time that these milliseconds have in UTC. `isInstant` marks them as UTC's. */
  void addTime(long millis, int nanosOfSecond, boolean hasDay, boolean hasTime, boolean isInstant) {
    int at = reserve(LONGEST_TIME);
    if (hasDay) at = day(at, millis);
    if (hasTime) {
      long seconds = Math.floorMod(millis, MILLIS_PER_DAY) / 1000;
      if (hasDay) bytes[at++] = ' ';
      at = part(part(digits(at, seconds / 3600, 2), ':', seconds / 60 % 60, 2), ':', seconds % 60, 2);
      if (nanosOfSecond != 0) {
        at = part(at, '.', nanosOfSecond, 9);
        while (bytes[at - 1] == '0') at--;
      }
    }
    if (isInstant) bytes[at++] = 'Z';
    endCell(at);
  }

  private int day(int at, long millis) {
    if (millis >= START_OF_1583) {
      LocalDate day = LocalDate.ofEpochDay(Math.floorDiv(millis, MILLIS_PER_DAY));
      return day(at, day.getYear(), day.getMonthValue(), day.getDayOfMonth());
    }
    Calendar julian = new GregorianCalendar(TimeZone.getTimeZone("UTC"));
    julian.setTimeInMillis(millis);
    // A year before Christ has no such text. Month 0 makes the reader refuse it.
    if (julian.get(Calendar.ERA) == GregorianCalendar.BC) return day(at, 0, 0, 1);
    return day(at, julian.get(Calendar.YEAR), julian.get(Calendar.MONTH) + 1, julian.get(Calendar.DAY_OF_MONTH));
  }

  private int day(int at, int year, int month, int day) {
    return part(part(digits(at, year, year < 10_000 ? 4 : 9), '-', month, 2), '-', day, 2);
  }

  private int part(int at, char before, long value, int count) {
    bytes[at] = (byte) before;
    return digits(at + 1, value, count);
  }

  private int digits(int at, long value, int count) {
    for (int i = at + count - 1; i >= at; i--, value /= 10) bytes[i] = (byte) ('0' + value % 10);
    return at + count;
  }

  /** Returns where the next cell's bytes start. */
  private int reserve(int length) {
    int start = size + Integer.BYTES;
    int end = Math.addExact(start, length);
    if (end > bytes.length) bytes = Arrays.copyOf(bytes, Math.max(end, 2 * bytes.length));
    return start;
  }

  private void endCell(int end) {
    INT.set(bytes, size, end - size - Integer.BYTES);
    size = end;
  }
}
