package samovar.kettle;

import java.util.ArrayList;
import java.util.List;
import org.pentaho.di.core.RowSet;
import org.pentaho.di.core.exception.KettleStepException;
import org.pentaho.di.core.row.RowDataUtil;
import org.pentaho.di.core.row.RowMeta;
import org.pentaho.di.core.row.RowMetaInterface;
import org.pentaho.di.core.row.ValueMetaInterface;
import samovar.bridge.Ports;
import samovar.bridge.Type;

/** The rows into and out of a step. */
public final class Hops {
  public final List<RowSet> inputs = new ArrayList<>(), outputs = new ArrayList<>();
  public RowMetaInterface inputFields; // Of the row that was read last.
  public long read, written, rejected;

  private final Ports ports;
  private final RowWriter all, errors;
  private final boolean distributes;
  private int current, turn;

  /** Port 0 gets every row, unless `wantsAll` is false. The targets, if any are named, have the ports after it. */
  Hops(Ports ports, String step, Object[] sources, String[] targets, RowMeta output, RowMeta error, boolean wantsAll,
      boolean distributes) {
    this.ports = ports;
    this.distributes = distributes;
    all = wantsAll ? new RowWriter(ports, "emit", 0, output) : null;
    errors = error == null ? null : new RowWriter(ports, "reject", 0, error, Type.INTEGER, Type.STRING, Type.STRING,
        Type.STRING);
    for (Object source : sources) {
      Object[] parts = (Object[]) source;
      inputs.add(new Incoming((String) parts[0], step, Rows.fieldsOf(parts[1])));
    }
    for (String target : targets) outputs.add(new Outgoing(step, target, output));
  }

  /** From the hops in turn, each to its end. */
  public Object[] next() {
    for (; current < inputs.size(); current++) {
      Object[] row = inputs.get(current).getRow();
      if (row == null) continue;
      inputFields = inputs.get(current).getRowMeta();
      return row;
    }
    return null;
  }

  public void put(RowMetaInterface fields, Object[] row) throws KettleStepException {
    synchronized (ports) {
      count(fields, row);
      for (int i = 0; i < outputs.size(); i++) {
        if (!distributes || i == turn) ((Outgoing) outputs.get(i)).writer.write(fields, row);
      }
      if (++turn >= outputs.size()) turn = 0;
    }
  }

  public void reject(RowMetaInterface fields, Object[] row, long count, String description, String names, String code)
      throws KettleStepException {
    if (errors == null) {
      throw new KettleStepException("the row was rejected, and the step has no error hop: " + description);
    }
    synchronized (ports) {
      errors.write(fields, row, count, description, names, code);
      rejected++;
    }
  }

  public boolean hasErrorHop() {
    return errors != null;
  }

  private void count(RowMetaInterface fields, Object[] row) throws KettleStepException {
    if (all != null) all.write(fields, row);
    written++;
  }

  private final class Incoming extends RowSet {
    private final Ports.Input input = ports.new Input(inputs.size());
    private final ValueMetaInterface[] fields;
    private boolean isDone;

    Incoming(String from, String to, RowMeta fields) {
      super(from, to, fields);
      this.fields = fields.clone().getValueMetaList().toArray(new ValueMetaInterface[0]);
    }

    @Override
    public Object[] getRow() {
      isDone = !input.next();
      if (isDone) return null;
      Object[] row = RowDataUtil.allocateRowData(fields.length);
      for (int i = 0; i < fields.length; i++) row[i] = Rows.valueOf(fields[i], input.column(i), input.row());
      read++;
      return row;
    }

    @Override
    public boolean isDone() {
      return isDone;
    }
  }

  private final class Outgoing extends RowSet {
    private final RowWriter writer;

    Outgoing(String from, String to, RowMeta fields) {
      super(from, to, fields);
      writer = new RowWriter(ports, "emit", outputs.size() + 1, fields);
    }

    @Override
    public boolean putRow(RowMetaInterface fields, Object[] row) throws KettleStepException {
      synchronized (ports) {
        count(fields, row);
        writer.write(fields, row);
      }
      return true;
    }
  }
}
