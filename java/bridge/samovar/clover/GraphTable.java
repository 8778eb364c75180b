package samovar.clover;

import java.util.Arrays;
import java.util.List;
import java.util.NoSuchElementException;
import org.jetel.data.DataRecord;
import org.jetel.data.RecordKey;
import org.jetel.data.lookup.Lookup;
import org.jetel.data.lookup.LookupTable;
import org.jetel.metadata.DataRecordMetadata;
import samovar.bridge.Batch;
import samovar.bridge.Host;
import samovar.bridge.Type;

/** A lookup table of the graph. Each search is a call of the engine. */
public final class GraphTable implements LookupTable {
  private final Host host;
  private final String name;
  private final DataRecordMetadata metadata;
  private Search own = new Search(null, null);

  public GraphTable(Host host, String name) {
    this.host = host;
    this.name = name;
    metadata = new DataRecordMetadata((Object[]) host.attempt("lookupMetadata", name));
  }

  @Override public DataRecordMetadata getMetadata() { return metadata; }
  @Override public Lookup createLookup(RecordKey key, DataRecord record) { return new Search(key, record); }
  @Override public void setLookupKey(Object key) {
    own = new Search(key instanceof RecordKey fields ? fields : null, null);
  }
  @Override public DataRecord getNext() { return own.hasNext() ? own.next() : null; }
  @Override public int getNumFound() { return own.getNumFound(); }

  @Override
  public DataRecord get(Object[] key) {
    own.find(Arrays.asList(key));
    return getNext();
  }

  @Override
  public DataRecord get(DataRecord record) {
    own.seek(record);
    return getNext();
  }

  @Override
  public boolean put(DataRecord record) {
    DataRecord stored = new DataRecord(metadata);
    stored.copyFrom(record);
    Batch row = new Batch(Records.typesOf(metadata).toArray(new Type[0]));
    for (int i = 0; i < row.width(); i++) row.column(i).add(stored.getField(i).held());
    row.endRow();
    host.attempt("lookupPut", name, row);
    return true;
  }

  private final class Search implements Lookup {
    private final RecordKey key;
    private DataRecord subject;
    private Batch found = new Batch();
    private int row;

    Search(RecordKey key, DataRecord subject) {
      this.key = key;
      this.subject = subject;
    }

    @Override public int getNumFound() { return found.rows(); }
    @Override public boolean hasNext() { return row < found.rows(); }
    @Override public void seek() { find(Arrays.stream(key.getKeyFields()).mapToObj(subject::getField).toList()); }

    @Override
    public void seek(DataRecord record) {
      subject = record;
      seek();
    }

    @Override
    public DataRecord next() {
      if (!hasNext()) throw new NoSuchElementException();
      DataRecord record = new DataRecord(metadata);
      for (int i = 0; i < record.getNumFields(); i++) record.getField(i).hold(found.column(i).get(row));
      row++;
      return record;
    }

    void find(List<?> values) {
      found = (Batch) host.attempt("lookupFind", name, Records.rowOf(values));
      row = 0;
    }
  }
}
