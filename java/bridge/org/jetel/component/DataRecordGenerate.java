package org.jetel.component;

import java.util.Properties;
import org.jetel.exception.ComponentNotReadyException;
import org.jetel.metadata.DataRecordMetadata;

public abstract class DataRecordGenerate extends AbstractDataTransform implements RecordGenerate {
  protected DataRecordMetadata[] targetMetadata;

  public boolean init() throws ComponentNotReadyException { return true; }

  public boolean init(Properties attributes, DataRecordMetadata[] targets) throws ComponentNotReadyException {
    parameters = attributes;
    targetMetadata = targets;
    return init();
  }
}
