package org.pentaho.di.job;

import org.pentaho.di.core.exception.KettleException;
import org.pentaho.di.core.logging.LoggingObjectInterface;
import org.pentaho.di.repository.Repository;
import samovar.bridge.Failure;
import samovar.bridge.Host;
import samovar.kettle.Run;

public class Job extends Run {
  public Job(Host running) { super(running); }
  public Job(Repository repository, JobMeta job) { this(repository, job, null); }
  public Job(Repository repository, JobMeta job, LoggingObjectInterface parent) { super(job, parent); }

  public String getJobname() { return getName(); }

  public void start() {
    try {
      runChild(true, null);
    } catch (KettleException failure) {
      throw Failure.of(failure.getCause());
    }
  }
}
