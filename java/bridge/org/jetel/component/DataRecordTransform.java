package org.jetel.component;

import java.util.Properties;
import org.jetel.data.DataRecord;
import org.jetel.exception.ComponentNotReadyException;
import org.jetel.graph.TransformationGraph;
import org.jetel.metadata.DataRecordMetadata;

public abstract class DataRecordTransform extends AbstractDataTransform implements RecordTransform {
  protected String transformName;
  protected DataRecordMetadata[] sourceMetadata, targetMetadata;

  public DataRecordTransform() { this(null); }
  public DataRecordTransform(TransformationGraph graph) { this(graph, "anonymous"); }

  public DataRecordTransform(TransformationGraph graph, String name) {
    this.graph = graph;
    transformName = name;
  }

  public boolean init() throws ComponentNotReadyException { return true; }

  public boolean init(Properties attributes, DataRecordMetadata[] sources, DataRecordMetadata[] targets)
      throws ComponentNotReadyException {
    parameters = attributes;
    sourceMetadata = sources;
    targetMetadata = targets;
    return init();
  }

  protected boolean defaultTransform(DataRecord[] sources, DataRecord[] targets) {
    for (int port = 0; port < sources.length; port++) targets[port].copyFrom(sources[port]);
    return true;
  }
}
