package org.pentaho.di.trans.steps.userdefinedjavaclass;

import org.pentaho.di.core.exception.KettleException;
import org.pentaho.di.core.exception.KettleStepException;
import org.pentaho.di.core.logging.LogChannelInterface;
import org.pentaho.di.core.logging.LogLevel;
import org.pentaho.di.core.logging.LoggingObjectInterface;
import org.pentaho.di.trans.Trans;
import org.pentaho.di.trans.TransMeta;
import org.pentaho.di.trans.step.StepDataInterface;
import org.pentaho.di.trans.step.StepMeta;
import org.pentaho.di.trans.step.StepMetaInterface;
import samovar.bridge.Host;
import samovar.kettle.Hops;
import samovar.kettle.StepVariables;

/** The step, which users' code knows as `parent`. */
public class UserDefinedJavaClass extends StepVariables implements LoggingObjectInterface {
  final Hops hops;
  final StepMeta step;
  final int copy;
  final Trans transformation;
  final LogChannelInterface log;

  public UserDefinedJavaClass(Host host, Hops hops, StepMeta step, int copy, Trans transformation) {
    super(host);
    this.hops = hops;
    this.step = step;
    this.copy = copy;
    this.transformation = transformation;
    log = new LogChannelInterface(host);
  }

  @Override
  public Host run() { return transformation.run(); }

  public boolean initImpl(StepMetaInterface meta, StepDataInterface data) { return true; }
  public void disposeImpl(StepMetaInterface meta, StepDataInterface data) {}
  public void initBeforeStartImpl() throws KettleStepException {}
  public void stopRunningImpl(StepMetaInterface meta, StepDataInterface data) throws KettleException {}
  public Trans getTrans() { return transformation; }
  public TransMeta getTransMeta() { return transformation.getTransMeta(); }
  public StepMeta getStepMeta() { return step; }
  public String getStepname() { return step.getName(); }
  public LogChannelInterface getLogChannel() { return log; }
  public LogLevel getLogLevel() { return log.getLogLevel(); }
  public boolean isBasic() { return log.isBasic(); }
  public boolean isDetailed() { return log.isDetailed(); }
  public boolean isDebug() { return log.isDebug(); }
  public boolean isRowLevel() { return log.isRowLevel(); }
  public void logBasic(String text) { log.logBasic(text); }
  public void logError(String text) { log.logError(text); }
}
