package samovar.kettle;

import java.util.LinkedHashMap;
import java.util.Map;
import org.pentaho.di.core.Const;
import org.pentaho.di.core.exception.KettleException;
import org.pentaho.di.trans.Trans;
import org.pentaho.di.trans.step.StepMeta;
import org.pentaho.di.trans.steps.userdefinedjavaclass.TransformClassBase;
import org.pentaho.di.trans.steps.userdefinedjavaclass.UserDefinedJavaClass;
import org.pentaho.di.trans.steps.userdefinedjavaclass.UserDefinedJavaClassData;
import org.pentaho.di.trans.steps.userdefinedjavaclass.UserDefinedJavaClassMeta;
import samovar.bridge.Cancellable;
import samovar.bridge.Failure;
import samovar.bridge.Host;
import samovar.bridge.Ports;

/** One copy of a User Defined Java Class step at work. src/kettle/java/class_stage.cpp sets it up, and runs it. */
final class ClassStep implements Cancellable {
  private static final ThreadLocal<Host> RUN = new InheritableThreadLocal<>();

  private final UserClasses classes;
  private final Host host;
  private final Ports ports;
  private final Trans transformation;
  private final UserDefinedJavaClassMeta meta;
  private final UserDefinedJavaClassData data = new UserDefinedJavaClassData();
  private Hops hops;
  private volatile TransformClassBase processor;
  private volatile boolean isCancelled;

  ClassStep(UserClasses classes, Object stepHost, Object runHost, boolean clearsFields) {
    this.classes = classes;
    host = new Host(stepHost);
    ports = new Ports(host);
    transformation = new Trans(new Host(runHost));
    meta = new UserDefinedJavaClassMeta(clearsFields);
  }

  static Host currentRun() {
    return RUN.get();
  }

  /** Each has tags and their values in turn. */
  void setTags(String[] parameters, String[] infos, String[] targets) {
    data.parameterMap = mapOf(parameters);
    data.infoMap = mapOf(infos);
    data.targetMap = mapOf(targets);
  }

  void setHops(String step, Object[] sources, String[] targets, Object input, Object output, Object error,
      boolean wantsAll, boolean distributes) {
    data.outputRowMeta = Rows.fieldsOf(output);
    data.inputRowMeta = Rows.fieldsOf(input);
    hops = new Hops(ports, step, sources, targets, Rows.fieldsOf(output),
        error == null ? null : Rows.fieldsOf(error), wantsAll, distributes);
  }

  /** Returns whether the code stopped the transformation. */
  boolean run(String step, int copy, int copies) {
    RUN.set(transformation.run());
    try {
      processor = classes.make(new UserDefinedJavaClass(host, hops, new StepMeta(step, copies, hops.hasErrorHop()),
          copy, transformation), meta, data);
      try {
        work();
      } finally {
        processor.dispose(meta, data);
      }
      ports.flush();
      host.call("count", processor.getLinesInput(), processor.getLinesOutput(), processor.getLinesUpdated());
      host.call("addResultRows", (Object) Rows.tablesOf(transformation.getResultRows()));
      if (processor.getErrors() > 0) {
        throw new Failure(Failure.Kind.INVALID, "the class reported " + processor.getErrors()
            + " errors with setErrors");
      }
      return processor.isStopped();
    } catch (Throwable thrown) {
      Failure failure = ports.located(classes.failure(thrown));
      ports.flush(); // For the rows that were rejected before.
      throw failure;
    } finally {
      RUN.remove();
    }
  }

  private void work() throws KettleException {
    TransformClassBase code = processor;
    if (!code.init(meta, data)) throw new Failure(Failure.Kind.INVALID, "the method init returned false");
    code.initBeforeStart();
    while (code.processRow(meta, data) && !code.isStopped()) {
      if (isCancelled) throw new Failure(Failure.Kind.INVALID, "the run was stopped");
    }
  }

  @Override
  public void cancel() {
    isCancelled = true;
    if (processor == null) return;
    processor.stopAll();
    try {
      processor.stopRunning(meta, data);
    } catch (KettleException failure) {
      // The run has its own cause, and reports only that.
    }
  }

  private static Map<String, String> mapOf(String[] pairs) {
    Map<String, String> map = new LinkedHashMap<>();
    for (int i = 0; i < pairs.length; i += 2) map.put(pairs[i], Const.NVL(pairs[i + 1], null));
    return map;
  }
}
