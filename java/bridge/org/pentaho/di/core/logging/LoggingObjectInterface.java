package org.pentaho.di.core.logging;

import org.pentaho.di.core.variables.VariableSpace;
import samovar.bridge.Host;

/** What a job, a transformation or a database is started from. */
public interface LoggingObjectInterface extends VariableSpace {
  /** Not Kettle's: the functions of its run, from src/kettle/java/run_services.cpp. */
  Host run();
}
