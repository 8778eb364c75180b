package org.jetel.component;

import java.util.Properties;
import org.jetel.data.lookup.LookupTable;
import org.jetel.data.sequence.Sequence;
import org.jetel.exception.ComponentNotReadyException;
import org.jetel.graph.Node;
import org.jetel.graph.TransformationGraph;
import org.jetel.metadata.DataRecordMetadata;

public abstract class AbstractDataTransform implements Transform {
  protected TransformationGraph graph;
  protected String errorMessage;
  protected Properties parameters;
  private Node node;

  public final Node getNode() { return node; }
  public final void setNode(Node node) { this.node = node; }
  public TransformationGraph getGraph() { return graph; }
  public void setGraph(TransformationGraph graph) { this.graph = graph; }
  public final DataRecordMetadata getDataRecordMetadata(String id) { return graph.getDataRecordMetadata(id); }
  public final LookupTable getLookupTable(String id) { return graph.getLookupTable(id); }
  public Sequence getSequence(String id) { return graph.getSequence(id); }
  public String getMessage() { return errorMessage; }
  public void preExecute() throws ComponentNotReadyException {}
  public void postExecute() throws ComponentNotReadyException {}
  public void finished() {}
  public void reset() {}
  public void clean() {}
  public void signal(Object signal) {}
  public Object getSemiResult() { return null; }
}
