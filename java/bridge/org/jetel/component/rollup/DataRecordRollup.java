package org.jetel.component.rollup;

import java.util.Properties;
import org.jetel.component.AbstractDataTransform;
import org.jetel.exception.ComponentNotReadyException;
import org.jetel.metadata.DataRecordMetadata;

public abstract class DataRecordRollup extends AbstractDataTransform implements RecordRollup {
  protected DataRecordMetadata inputMetadata, accumulatorMetadata;
  protected DataRecordMetadata[] outputMetadata;

  protected void init() throws ComponentNotReadyException {}

  public void init(Properties attributes, DataRecordMetadata input, DataRecordMetadata accumulator,
      DataRecordMetadata[] outputs) throws ComponentNotReadyException {
    parameters = attributes;
    inputMetadata = input;
    accumulatorMetadata = accumulator;
    outputMetadata = outputs;
    init();
  }
}
