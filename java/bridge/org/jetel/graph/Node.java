package org.jetel.graph;

public class Node {
  private final String id;
  private final TransformationGraph graph;

  public Node(String id, TransformationGraph graph) {
    this.id = id;
    this.graph = graph;
  }

  public String getId() { return id; }
  public String getName() { return id; }
  public TransformationGraph getGraph() { return graph; }
}
