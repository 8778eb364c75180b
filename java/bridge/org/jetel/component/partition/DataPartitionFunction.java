package org.jetel.component.partition;

import java.util.Properties;
import org.jetel.component.AbstractDataTransform;
import org.jetel.data.RecordKey;
import org.jetel.exception.ComponentNotReadyException;
import org.jetel.metadata.DataRecordMetadata;

public abstract class DataPartitionFunction extends AbstractDataTransform implements PartitionFunction {
  protected int numPartitions;
  protected RecordKey partitionKey;
  protected DataRecordMetadata metadata;

  protected void init() throws ComponentNotReadyException {}

  public void init(int count, RecordKey key, Properties attributes, DataRecordMetadata record)
      throws ComponentNotReadyException {
    numPartitions = count;
    partitionKey = key;
    parameters = attributes;
    metadata = record;
    init();
  }
}
