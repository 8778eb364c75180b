package org.jetel.graph;

import java.io.File;
import java.net.URL;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jetel.data.lookup.LookupTable;
import org.jetel.data.sequence.Sequence;
import org.jetel.graph.dictionary.Dictionary;
import org.jetel.graph.runtime.GraphRuntimeContext;
import org.jetel.metadata.DataRecordMetadata;
import org.jetel.util.primitive.TypedProperties;
import samovar.bridge.Host;
import samovar.clover.GraphTable;

/** The other half is src/clover/java/graph_services.cpp. */
public class TransformationGraph {
  private final Host host;
  private final Map<String, LookupTable> tables = new HashMap<>();
  private final Map<String, Optional<String>> parameters = new HashMap<>();

  public TransformationGraph(Host host) { this.host = host; }

  public String getName() { return (String) host.call("graphName"); }
  public Dictionary getDictionary() { return new Dictionary(host); }
  public GraphParameters getGraphParameters() { return new GraphParameters(getGraphProperties()); }
  public DataRecordMetadata getDataRecordMetadata(String id) {
    return new DataRecordMetadata((Object[]) host.attempt("metadata", id));
  }
  public LookupTable getLookupTable(String id) {
    return tables.computeIfAbsent(id, name -> new GraphTable(host, name));
  }

  public boolean firstRun() { return true; }
  public GraphRuntimeContext getRuntimeContext() { return new GraphRuntimeContext(getProjectURL()); }

  public URL getProjectURL() {
    try {
      return new File((String) host.call("project")).toURI().toURL();
    } catch (java.net.MalformedURLException impossible) {
      throw new AssertionError(impossible);
    }
  }

  public TypedProperties getGraphProperties() {
    return new TypedProperties() {
      private static final long serialVersionUID = 1;

      @Override public Object get(Object name) { return getProperty((String) name); }

      @Override
      public String getProperty(String name) {
        return parameters.computeIfAbsent(name, key -> Optional.ofNullable((String) host.call("parameter",
            key))).orElse(null);
      }
    };
  }

  public Sequence getSequence(String id) {
    return new Sequence() {
      @Override public long nextValueLong() { return (Long) host.attempt("sequenceNext", id); }
      @Override public long currentValueLong() { return (Long) host.attempt("sequenceCurrent", id); }
      @Override public void reset() { host.attempt("sequenceReset", id); }
    };
  }
}
