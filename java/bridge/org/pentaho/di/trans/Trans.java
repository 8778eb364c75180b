package org.pentaho.di.trans;

import java.util.ArrayList;
import java.util.List;
import org.pentaho.di.core.RowMetaAndData;
import org.pentaho.di.core.exception.KettleException;
import org.pentaho.di.core.logging.LoggingObjectInterface;
import samovar.bridge.Callback;
import samovar.bridge.Host;
import samovar.kettle.Run;

public class Trans extends Run {
  private final TransMeta definition;
  private final List<RowMetaAndData> resultRows = new ArrayList<>();
  private String[] arguments;

  public Trans(Host running) {
    super(running);
    definition = null;
  }

  public Trans(TransMeta definition) { this(definition, null); }

  public Trans(TransMeta definition, LoggingObjectInterface parent) {
    super(definition, parent);
    this.definition = definition;
  }

  public TransMeta getTransMeta() { return definition == null ? new TransMeta(this) : definition; }
  public Trans getParentTrans() {
    return run().call("parentTrans") instanceof Callback parent ? new Trans(new Host(parent)) : null;
  }
  /** What is added here joins the transformation's result when the step ends. */
  public List<RowMetaAndData> getResultRows() { return isFinished() ? getResult().getRows() : resultRows; }
  public void execute(String[] arguments) throws KettleException { runChild(false, arguments); }
  public void prepareExecution(String[] arguments) throws KettleException { this.arguments = arguments; }
  public void startThreads() throws KettleException { execute(arguments); }
}
