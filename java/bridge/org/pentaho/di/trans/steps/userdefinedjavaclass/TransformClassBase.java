package org.pentaho.di.trans.steps.userdefinedjavaclass;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.pentaho.di.core.RowSet;
import org.pentaho.di.core.exception.KettleException;
import org.pentaho.di.core.exception.KettleStepException;
import org.pentaho.di.core.row.RowDataUtil;
import org.pentaho.di.core.row.RowMeta;
import org.pentaho.di.core.row.RowMetaInterface;
import org.pentaho.di.core.row.value.ValueMetaFactory;
import org.pentaho.di.core.variables.VariableSpace;
import org.pentaho.di.trans.Trans;
import org.pentaho.di.trans.TransMeta;
import org.pentaho.di.trans.step.StepDataInterface;
import org.pentaho.di.trans.step.StepMeta;
import org.pentaho.di.trans.step.StepMetaInterface;
import samovar.kettle.Hops;

/** What the user's class extends. */
public abstract class TransformClassBase {
  private static final long ROWS_BETWEEN_FEEDBACK = 50_000;

  public enum Fields { In, Out, Info }

  // Public, because Janino's inner classes cannot reach what their outer class inherits as protected.
  public boolean first = true;
  public final UserDefinedJavaClass parent;
  public final UserDefinedJavaClassMeta meta;
  public final UserDefinedJavaClassData data;

  private final Hops hops;
  private final List<Map<String, FieldHelper>> helpers = List.of(new HashMap<>(), new HashMap<>(), new HashMap<>());
  private final long start = System.currentTimeMillis();
  private long errors, input, output, updated, skipped;
  private boolean isStopped, isDone;

  public TransformClassBase(UserDefinedJavaClass parent, UserDefinedJavaClassMeta meta, UserDefinedJavaClassData data)
      throws KettleStepException {
    this.parent = parent;
    this.meta = meta;
    this.data = data;
    hops = parent.hops;
  }

  /** The user's class may hide this, to choose the output's fields. */
  public static void getFields(boolean clears, RowMetaInterface row, String step, RowMetaInterface[] info,
      StepMeta next,
      VariableSpace variables, List<?> fields) throws KettleStepException {
    if (clears) row.clear();
    for (Object line : fields) {
      UserDefinedJavaClassMeta.FieldInfo field = (UserDefinedJavaClassMeta.FieldInfo) line;
      row.addValueMeta(ValueMetaFactory.createValueMeta(field.name, field.type, field.length, field.precision));
    }
  }

  public abstract boolean processRow(StepMetaInterface smi, StepDataInterface sdi) throws KettleException;

  public boolean init(StepMetaInterface smi, StepDataInterface sdi) { return true; }
  public void initBeforeStart() throws KettleStepException {}
  public void dispose(StepMetaInterface smi, StepDataInterface sdi) {}
  public void stopRunning(StepMetaInterface smi, StepDataInterface sdi) throws KettleException {}

  public Object[] getRow() throws KettleException { return hops.next(); }
  public Object[] getRowFrom(RowSet hop) throws KettleStepException { return hop.getRow(); }
  public RowMetaInterface getInputRowMeta() { return hops.inputFields; }
  public void setInputRowMeta(RowMetaInterface fields) { hops.inputFields = fields; }
  public void putRow(RowMetaInterface fields, Object[] row) throws KettleStepException { hops.put(fields, row); }
  public void putRowTo(RowMetaInterface fields, Object[] row, RowSet hop) throws KettleStepException {
    hop.putRow(fields, row);
  }
  public void setOutputDone() { isDone = true; }
  public boolean outputIsDone() { return isDone; }

  public void putError(RowMetaInterface fields, Object[] row, long count, String descriptions, String names,
      String codes) throws KettleStepException {
    hops.reject(fields, row, count, descriptions, names, codes);
  }

  public Object[] createOutputRow(Object[] row, int size) {
    return RowDataUtil.createResizedCopy(meta.isClearingResultFields() ? null : row, size);
  }

  public FieldHelper get(Fields side, String name) throws KettleStepException {
    FieldHelper helper = helpers.get(side.ordinal()).get(name);
    if (helper != null) return helper;
    try {
      helper = new FieldHelper(side == Fields.In ? data.inputRowMeta : side == Fields.Out ? data.outputRowMeta
          : infoFields(name), name);
    } catch (IllegalArgumentException missing) {
      throw new KettleStepException("Fields." + side + ": " + missing.getMessage());
    }
    helpers.get(side.ordinal()).put(name, helper);
    return helper;
  }

  public List<RowSet> getInputRowSets() { return new ArrayList<>(hops.inputs); }
  public List<RowSet> getOutputRowSets() { return new ArrayList<>(hops.outputs); }
  public RowSet findInputRowSet(String step) throws KettleStepException {
    return find(hops.inputs, RowSet::getOriginStepName, step);
  }
  public RowSet findOutputRowSet(String step) throws KettleStepException {
    return find(hops.outputs, RowSet::getDestinationStepName, step);
  }
  public RowSet findInfoRowSet(String tag) throws KettleException {
    return required(findInputRowSet(data.infoMap.get(tag)), "info", tag);
  }
  public RowSet findTargetRowSet(String tag) throws KettleException {
    return required(findOutputRowSet(data.targetMap.get(tag)), "target", tag);
  }

  public String getParameter(String tag) { return parent.environmentSubstitute(data.parameterMap.get(tag)); }
  public String getVariable(String name) { return parent.getVariable(name); }
  public String getVariable(String name, String otherwise) { return parent.getVariable(name, otherwise); }
  public void setVariable(String name, String value) { parent.setVariable(name, value); }

  public void logError(String text) { parent.log.logError(text); }
  public void logError(String text, Throwable thrown) { parent.log.logError(text, thrown); }
  public void logMinimal(String text) { parent.log.logMinimal(text); }
  public void logBasic(String text) { parent.log.logBasic(text); }
  public void logDetailed(String text) { parent.log.logDetailed(text); }
  public void logDebug(String text) { parent.log.logDebug(text); }
  public void logRowlevel(String text) { parent.log.logRowlevel(text); }
  public boolean checkFeedback(long lines) { return lines > 0 && lines % ROWS_BETWEEN_FEEDBACK == 0; }

  public Trans getTrans() { return parent.transformation; }
  public TransMeta getTransMeta() { return parent.getTransMeta(); }
  public StepMeta getStepMeta() { return parent.step; }
  public String getStepname() { return parent.step.getName(); }
  public String getStepID() { return "UserDefinedJavaClass"; }
  public int getCopy() { return parent.copy; }
  public int getUniqueStepNrAcrossSlaves() { return getCopy(); }
  public int getUniqueStepCountAcrossSlaves() { return parent.step.getCopies(); }
  public int getSlaveNr() { return 0; }
  public int getClusterSize() { return 1; }
  public String getPartitionID() { return isPartitioned() ? getVariable("Internal.Step.Partition.ID") : null; }
  public boolean isPartitioned() { return !"partition-id".equals(getVariable("Internal.Step.Partition.ID")); }
  public long getRuntime() { return System.currentTimeMillis() - start; }

  public long getErrors() { return errors; }
  public void setErrors(long count) { errors = count; }
  public void stopAll() { isStopped = true; }
  public boolean isStopped() { return isStopped; }

  public long getLinesRead() { return hops.read; }
  public long getLinesWritten() { return hops.written; }
  public long getLinesRejected() { return hops.rejected; }
  public long getLinesInput() { return input; }
  public long getLinesOutput() { return output; }
  public long getLinesUpdated() { return updated; }
  public long getLinesSkipped() { return skipped; }
  public long getProcessed() { return Math.max(hops.read, hops.written); }
  public long incrementLinesRead() { return ++hops.read; }
  public long incrementLinesWritten() { return ++hops.written; }
  public long incrementLinesRejected() { return ++hops.rejected; }
  public long incrementLinesInput() { return ++input; }
  public long incrementLinesOutput() { return ++output; }
  public long incrementLinesUpdated() { return ++updated; }
  public long incrementLinesSkipped() { return ++skipped; }
  public void setLinesInput(long count) { input = count; }
  public void setLinesOutput(long count) { output = count; }
  public void setLinesUpdated(long count) { updated = count; }
  public void setLinesSkipped(long count) { skipped = count; }

  @Override
  public String toString() { return getStepname() + "." + getCopy(); }

  private RowMetaInterface infoFields(String name) throws KettleStepException {
    RowMetaInterface fields = new RowMeta();
    for (String step : data.infoMap.values()) {
      if (fields.indexOfValue(name) < 0 && findInputRowSet(step) != null) fields = findInputRowSet(step).getRowMeta();
    }
    return fields;
  }

  private static RowSet find(List<RowSet> all, Function<RowSet, String> stepOf, String step) {
    for (RowSet hop : all) {
      if (stepOf.apply(hop).equalsIgnoreCase(step)) return hop;
    }
    return null;
  }

  private static RowSet required(RowSet hop, String kind, String tag) throws KettleException {
    if (hop == null && tag != null) {
      throw new KettleException("no " + kind + " step with a hop has the tag \"" + tag + "\"");
    }
    return hop;
  }
}
