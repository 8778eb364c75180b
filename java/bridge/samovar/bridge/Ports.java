package samovar.bridge;

import java.util.ArrayList;
import java.util.List;

/** The inputs and outputs of a stage, row by row. The other half is src/operators/java_ports.cpp. */
public final class Ports {
  private static final long MOST_NANOS_HELD = 100_000_000;
  private static final int ROWS_BETWEEN_LOOKS = 32;

  public final Host host;
  private final int batchRows;
  private final List<Output> outputs = new ArrayList<>();
  private long origin; // The file and line of the row that was read last, or 0.
  private long lastFlush = System.nanoTime();

  public Ports(Host host) {
    this.host = host;
    batchRows = ((Long) host.call("batchRows")).intValue();
  }

  /** Passes on the rows that wait. */
  public synchronized void flush() {
    for (Output output : outputs) output.flush();
    lastFlush = System.nanoTime();
  }

  /** The failure with the file and line of the row that was read last in front. */
  public Failure located(Failure failure) {
    if (origin == 0) return failure;
    return new Failure(failure.kind(), host.call("origin", origin) + ": " + failure.getMessage(), failure);
  }

  /** A cursor, at first before the first row. */
  public final class Input {
    private final int port;
    private Batch batch = new Batch();
    private int row = -1;

    public Input(int port) {
      this.port = port;
    }

    public boolean next() {
      if (batch != null && ++row >= batch.rows()) {
        flush();
        batch = (Batch) host.call("read", port);
        row = 0;
      }
      origin = batch == null ? 0 : batch.column(batch.width() - 1).getLong(row);
      return batch != null;
    }

    public Column column(int index) {
      return batch.column(index);
    }

    public int row() {
      return row;
    }
  }

  /** Rows that go to a function of the host, such as "emit". Each gets the origin of the row that was read last. */
  public final class Output {
    private final String function;
    private final int port;
    private final Batch batch;

    public Output(String function, int port, List<Type> types) {
      this.function = function;
      this.port = port;
      Type[] withOrigin = types.toArray(new Type[types.size() + 1]);
      withOrigin[types.size()] = Type.INTEGER;
      batch = new Batch(withOrigin);
      outputs.add(this);
    }

    public Column column(int index) {
      return batch.column(index);
    }

    public void endRow() {
      Column origins = batch.column(batch.width() - 1);
      if (origin == 0) origins.addNull();
      else origins.addLong(origin);
      batch.endRow();
      int rows = batch.rows();
      if (rows >= batchRows) {
        flush();
      } else if (rows < ROWS_BETWEEN_LOOKS || rows % ROWS_BETWEEN_LOOKS == 0) {
        // Slow code's rows must not wait for a full batch.
        if (batch.isLarge() || System.nanoTime() - lastFlush > MOST_NANOS_HELD) Ports.this.flush();
      }
    }

    private void flush() {
      if (batch.rows() > 0) host.call(function, port, batch);
      batch.clear();
    }
  }
}
