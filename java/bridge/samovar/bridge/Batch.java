package samovar.bridge;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * Some rows, in columns. One that came from C++ is read-only. To fill a new one, add one value to each column and call
 * {@link #endRow}. One thread at a time may use it.
 *
 * <p>It crosses in one block, in the machine's byte order: the numbers of rows and columns (4 bytes each), and for each
 * column its type, its count of values (1 for a constant) and the size of its bytes (4 each), then the marks, words,
 * extras and bytes that {@link Column} describes.
 */
public final class Batch {
  private static final int FULL_BYTES = 16 << 20;
  private static final ThreadLocal<ByteBuffer> BLOCK = new ThreadLocal<>();

  private final Column[] columns;
  private int rows;

  public Batch(Type... types) {
    columns = new Column[types.length];
    for (int i = 0; i < types.length; i++) columns[i] = new Column(types[i]);
  }

  Batch(ByteBuffer block) {
    rows = block.order(ByteOrder.nativeOrder()).getInt();
    columns = new Column[block.getInt()];
    for (int i = 0; i < columns.length; i++) columns[i] = new Column(block);
  }

  /** A new batch with the same types. */
  public Batch emptyCopy() {
    Type[] types = new Type[columns.length];
    for (int i = 0; i < types.length; i++) types[i] = columns[i].type();
    return new Batch(types);
  }

  public int rows() {
    return rows;
  }

  public int width() {
    return columns.length;
  }

  public Column column(int index) {
    return columns[index];
  }

  public void endRow() {
    rows++;
  }

  /** Whether it holds so many bytes that it should cross now, however few its rows. */
  public boolean isLarge() {
    return packedSize() > FULL_BYTES;
  }

  /** Keeps the memory for the next rows. */
  public void clear() {
    rows = 0;
    for (Column column : columns) column.clear();
  }

  private long packedSize() {
    long size = 8;
    for (Column column : columns) size += column.packedSize();
    return size;
  }

  /** The block is valid until this thread packs another batch. Values of a row that was not ended are left out. */
  ByteBuffer pack() {
    long size = packedSize();
    if (size > Integer.MAX_VALUE) {
      throw new Failure(Failure.Kind.INVALID, "a batch of more than 2 GB cannot leave Java");
    }
    ByteBuffer block = BLOCK.get();
    if (block == null || block.capacity() < size) {
      block = ByteBuffer.allocateDirect((int) Math.min(size + size / 2, Integer.MAX_VALUE));
      BLOCK.set(block.order(ByteOrder.nativeOrder()));
    }
    block.clear().putInt(rows).putInt(columns.length);
    for (Column column : columns) column.pack(block, rows);
    return block;
  }
}
