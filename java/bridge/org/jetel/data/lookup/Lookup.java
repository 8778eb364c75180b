package org.jetel.data.lookup;

import java.util.Iterator;
import org.jetel.data.DataRecord;

public interface Lookup extends Iterator<DataRecord> {
  void seek();
  void seek(DataRecord record);
  int getNumFound();
}
