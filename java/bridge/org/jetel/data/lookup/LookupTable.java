package org.jetel.data.lookup;

import org.jetel.data.DataRecord;
import org.jetel.data.RecordKey;
import org.jetel.exception.ComponentNotReadyException;
import org.jetel.metadata.DataRecordMetadata;

/** Clover 4 searches through a Lookup. 2.3 does so here, with `get`. */
public interface LookupTable {
  DataRecordMetadata getMetadata();
  Lookup createLookup(RecordKey key, DataRecord record) throws ComponentNotReadyException;
  boolean put(DataRecord record);
  void setLookupKey(Object key);
  DataRecord get(Object[] key);
  DataRecord get(DataRecord record);
  DataRecord getNext();
  int getNumFound();

  default Lookup createLookup(RecordKey key) throws ComponentNotReadyException { return createLookup(key, null); }
  default DataRecord get(String key) { return get(new Object[] {key}); }
  default boolean put(Object key, DataRecord record) { return put(record); }
  default boolean isInitialized() { return true; }
  default void init() throws ComponentNotReadyException {}
  default void preExecute() throws ComponentNotReadyException {}
  default void postExecute() throws ComponentNotReadyException {}
  default void free() {}
}
