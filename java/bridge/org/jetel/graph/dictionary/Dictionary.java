package org.jetel.graph.dictionary;

import java.util.List;
import org.jetel.data.DataField;
import org.jetel.data.DataRecord;
import org.jetel.data.IntegerDataField;
import org.jetel.exception.ComponentNotReadyException;
import org.jetel.metadata.DataRecordMetadata;
import samovar.bridge.Batch;
import samovar.bridge.Host;
import samovar.bridge.Type;
import samovar.clover.Records;

public class Dictionary {
  private final Host host;

  public Dictionary(Host host) { this.host = host; }

  public Object getValue(String name) {
    DataField entry = field(name);
    entry.hold(((Batch) host.attempt("entry", name)).column(0).get(0));
    return entry instanceof IntegerDataField || entry.getMetadata().facts.storage.compareTo(Type.LIST) >= 0
        ? entry.getValue() : entry.held();
  }

  public void setValue(String name, Object value) throws ComponentNotReadyException {
    DataField entry = field(name);
    entry.setValue(value);
    host.attempt("setEntry", name, Records.rowOf(List.of(entry)));
  }

  private DataField field(String name) {
    return new DataRecord(new DataRecordMetadata((Object[]) host.attempt("entryMetadata", name))).getField(0);
  }
}
