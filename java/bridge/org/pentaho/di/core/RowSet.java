package org.pentaho.di.core;

import org.pentaho.di.core.exception.KettleStepException;
import org.pentaho.di.core.row.RowMetaInterface;

/** One end of a hop. */
public abstract class RowSet {
  private final String from, to;
  private final RowMetaInterface fields;

  protected RowSet(String from, String to, RowMetaInterface fields) {
    this.from = from;
    this.to = to;
    this.fields = fields;
  }

  public String getOriginStepName() { return from; }
  public String getDestinationStepName() { return to; }
  public String getName() { return from + ".0 - " + to + ".0"; }
  public RowMetaInterface getRowMeta() { return fields; }
  public Object[] getRowWait(long time, java.util.concurrent.TimeUnit unit) { return getRow(); }
  public Object[] getRow() { throw new IllegalStateException(getName() + " leaves this step"); }
  public boolean putRow(RowMetaInterface rowFields, Object[] row) throws KettleStepException {
    throw new IllegalStateException(getName() + " leads to this step");
  }
  public boolean isDone() { return false; }
  /** A hop ends with its step. */
  public void setDone() {}

  @Override
  public String toString() { return getName(); }
}
