package org.pentaho.di.core;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import samovar.kettle.Rows;

public class Result {
  private boolean isTrue;
  private final long[] counts = new long[9];
  private List<RowMetaAndData> rows = new ArrayList<>();
  private final Map<String, ResultFile> files = new LinkedHashMap<>();

  public Result() {}

  /** From the engine: whether it is true, its counts, its rows and the paths of its files. */
  public Result(Object[] parts) {
    isTrue = (Boolean) parts[0];
    Arrays.setAll(counts, i -> (Long) ((Object[]) parts[1])[i]);
    rows = Rows.rowsOf(parts[2]);
    for (String path : (String[]) parts[3]) files.put(path, new ResultFile(path));
  }

  public boolean getResult() { return isTrue; }
  public void setResult(boolean isTrue) { this.isTrue = isTrue; }
  public long getNrErrors() { return counts[0]; }
  public void setNrErrors(long errors) { counts[0] = errors; }
  public long getNrLinesInput() { return counts[1]; }
  public long getNrLinesOutput() { return counts[2]; }
  public long getNrLinesRead() { return counts[3]; }
  public long getNrLinesWritten() { return counts[4]; }
  public long getNrLinesUpdated() { return counts[5]; }
  public long getNrLinesRejected() { return counts[6]; }
  public long getNrLinesDeleted() { return counts[7]; }
  public int getExitStatus() { return (int) counts[8]; }
  public List<RowMetaAndData> getRows() { return rows; }
  public void setRows(List<RowMetaAndData> rows) { this.rows = rows; }
  public Map<String, ResultFile> getResultFiles() { return files; }
  public List<ResultFile> getResultFilesList() { return new ArrayList<>(files.values()); }
}
