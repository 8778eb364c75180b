package samovar.clover;

import java.util.Properties;
import org.jetel.component.AbstractDataTransform;
import org.jetel.exception.ComponentNotReadyException;
import org.jetel.metadata.DataRecordMetadata;

/** The base of transforms with one kind of record on each side. */
public abstract class OneToOne extends AbstractDataTransform {
  protected DataRecordMetadata sourceMetadata, targetMetadata;

  public boolean init(Properties attributes, DataRecordMetadata source, DataRecordMetadata target)
      throws ComponentNotReadyException {
    parameters = attributes;
    sourceMetadata = source;
    targetMetadata = target;
    return true;
  }
}
