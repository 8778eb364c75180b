package samovar.kettle;

import java.util.Map;
import org.pentaho.di.core.Result;
import org.pentaho.di.core.exception.KettleException;
import org.pentaho.di.core.logging.LogLevel;
import org.pentaho.di.core.logging.LoggingObjectInterface;
import org.pentaho.di.core.variables.VariableSpace;
import org.pentaho.di.job.Job;
import org.pentaho.di.repository.Repository;
import samovar.bridge.Callback;
import samovar.bridge.Failure;
import samovar.bridge.Host;

/** A job or a transformation: one that is running, or a child that the user's code starts. */
public class Run implements LoggingObjectInterface {
  private final Host own; // Null for a child.
  private final Host caller;
  private final Definition definition;
  private Result result, previous;

  protected Run(Host own) {
    this.own = caller = own;
    definition = null;
  }

  protected Run(Definition definition, LoggingObjectInterface parent) {
    own = null;
    caller = parent != null ? parent.run() : ClassStep.currentRun();
    this.definition = definition;
  }

  @Override
  public Host run() { return caller; }

  @Override
  public String getVariable(String name) {
    return own == null && definition.parameters.containsKey(name) ? definition.parameters.get(name)
        : (String) caller.call("variable", name);
  }

  @Override
  public void setVariable(String name, String value) {
    if (own == null) definition.setVariable(name, value);
    else own.call("setVariable", name, value);
  }

  @Override
  public String environmentSubstitute(String text) {
    return text == null ? null : (String) caller.call("expand", text);
  }

  public String getParameterValue(String name) { return getVariable(name); }
  public void setParameterValue(String name, String value) { setVariable(name, value); }
  public String[] listParameters() {
    return own == null ? definition.parameters.keySet().toArray(new String[0]) : (String[]) own.call("parameters");
  }
  public String[] listVariables() { return (String[]) caller.call("variables"); }
  public String getName() { return own == null ? definition.file : (String) own.call("name"); }
  public String getFilename() { return own == null ? definition.file : (String) own.call("file"); }
  public long getBatchId() { return (Long) caller.call("batchId"); }
  public Job getParentJob() {
    return caller.call("parentJob") instanceof Callback parent ? new Job(new Host(parent)) : null;
  }
  public Repository getRepository() { return null; }
  public Result getResult() { return result; }
  public int getErrors() { return result == null ? 0 : (int) result.getNrErrors(); }
  public boolean isFinished() { return result != null; }
  public boolean isStopped() { return (Boolean) caller.call("isStopped"); }

  public void stopAll() {
    if (own != null) own.call("stop");
  }

  public Result getPreviousResult() {
    if (previous == null) previous = own == null ? new Result() : new Result((Object[]) own.call("previousResult"));
    return previous;
  }

  public void setPreviousResult(Result previous) { this.previous = previous; }

  // A child has ended when the call that starts it returns. It has its caller's variables and log level.
  public void waitUntilFinished() {}
  public void activateParameters() {}
  public void initializeVariablesFrom(VariableSpace parent) {}
  public void setLogLevel(LogLevel level) {}

  protected void runChild(boolean isJob, String[] arguments) throws KettleException {
    try {
      Map<String, String> given = definition.parameters;
      result = new Result((Object[]) caller.attempt("runChild", isJob, definition.file, definition.xml,
          given.keySet().toArray(),
          given.values().toArray(), arguments, Rows.tablesOf(getPreviousResult().getRows())));
    } catch (Failure failure) {
      throw new KettleException(failure.getMessage(), failure);
    }
  }
}
