package samovar.clover;

import org.jetel.component.Transform;
import org.jetel.data.DataRecord;
import org.jetel.data.NullRecord;
import org.jetel.metadata.DataRecordMetadata;
import samovar.bridge.Failure;
import samovar.bridge.Ports;

/**
 * A node's records. An input row has those of all ports side by side, then other columns, and then its group's number.
 */
final class Edges {
  final DataRecordMetadata[] sources, targets;
  final DataRecord[] in, out;
  long count; // Of the rows that were read.

  private final Ports.Input input;
  private final Ports.Output[] outputs;
  private final DataRecord[] loaded;

  Edges(Ports ports, Object[] inputs, Object[] outputs) {
    sources = Records.metadataOf(inputs);
    targets = Records.metadataOf(outputs);
    loaded = Records.blank(sources);
    in = loaded.clone();
    out = Records.blank(targets);
    input = ports.new Input(0);
    this.outputs = new Ports.Output[targets.length];
    for (int port = 0; port < targets.length; port++) {
      if (targets[port] != null) this.outputs[port] = ports.new Output("emit", port, Records.typesOf(targets[port]));
    }
  }

  /** Moves to the next row, and leaves the records as they are. */
  boolean advance() {
    return input.next();
  }

  boolean next() {
    if (!advance()) return false;
    load();
    return true;
  }

  /** In a join, a record of nothing but nulls is one that the row lacks. */
  void load() {
    int column = 0;
    for (int port = 0; port < loaded.length; port++) {
      DataRecord record = loaded[port];
      for (int i = 0; i < record.getNumFields(); i++) record.getField(i).hold(value(column++));
      boolean isMissing = loaded.length > 1 && record.isNull();
      in[port] = !isMissing ? record : sources[port].getField(0).facts.isVersion4 ? NullRecord.NULL_RECORD : null;
    }
    count++;
  }

  Object value(int column) {
    return input.column(column).get(input.row());
  }

  /** Only where the input has one port and no other columns. */
  long group() {
    return input.column(sources[0].getNumFields()).getLong(input.row());
  }

  void resetOutputs() {
    for (DataRecord record : out) {
      if (record != null) record.reset();
    }
  }

  /** The output record of a port, or those of all. */
  void write(int code) {
    if (code != Transform.ALL) write(code, code >= 0 && code < out.length ? out[code] : null);
    for (int port = 0; code == Transform.ALL && port < out.length; port++) {
      if (outputs[port] != null) write(port, out[port]);
    }
  }

  void write(int port, DataRecord record) {
    if (port < 0 || port >= outputs.length || outputs[port] == null) {
      throw new Failure(Failure.Kind.INVALID, "the class returned " + port + ", which is no output port with an edge");
    }
    for (int i = 0; i < record.getNumFields(); i++) outputs[port].column(i).add(record.getField(i).held());
    outputs[port].endRow();
  }
}
