package org.jetel.graph;

import org.jetel.util.primitive.TypedProperties;

public class GraphParameters {
  private final TypedProperties values;

  GraphParameters(TypedProperties values) { this.values = values; }

  public TypedProperties asProperties() { return values; }
  public boolean hasGraphParameter(String name) { return values.getProperty(name) != null; }
  public GraphParameter getGraphParameter(String name) { return new GraphParameter(name, values.getProperty(name)); }
}
