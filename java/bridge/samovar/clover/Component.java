package samovar.clover;

import java.lang.reflect.Method;
import java.util.List;
import java.util.Properties;
import org.jetel.component.Transform;
import org.jetel.data.DataRecord;
import org.jetel.data.RecordKey;
import org.jetel.graph.Node;
import org.jetel.graph.TransformationGraph;
import org.jetel.metadata.DataRecordMetadata;
import samovar.bridge.Cancellable;
import samovar.bridge.Failure;
import samovar.bridge.Host;
import samovar.bridge.Ports;

/** Runs the user's class for a node. src/clover/java/class_stage.cpp calls one of the methods that are not private. */
final class Component implements Cancellable {
  private static final int BASIC_LEVEL = 3;
  private static final Class<?> RECORD = DataRecord.class, RECORDS = DataRecord[].class;

  private final Class<?> type;
  private final Host host;
  private final Ports ports;
  private final Edges edges;
  private final Node node;
  private final Properties attributes;
  private UserObject code;
  private volatile boolean isCancelled;

  private interface Work {
    void run() throws ReflectiveOperationException;
  }

  Component(Class<?> type, Object services, String id, String[] attributes, Object[] inputs, Object[] outputs) {
    this.type = type;
    host = new Host(services);
    ports = new Ports(host);
    edges = new Edges(ports, inputs, outputs);
    node = new Node(id, new TransformationGraph(host));
    this.attributes = Records.propertiesOf(attributes);
  }

  /** `copied` has, in turn, a column of the row and the field of output 0 that gets it. */
  void transform(boolean resetsOutputs, Object[] copied) {
    run(() -> {
      start(attributes, edges.sources, edges.targets);
      UserObject.Function transform = code.function(List.of("transform"), RECORDS, RECORDS);
      while (edges.next()) {
        if (resetsOutputs) edges.resetOutputs();
        int result = transform.code(Transform.ALL, edges.in, edges.out);
        for (int i = 0; i < copied.length; i += 2) {
          edges.out[0].getField(((Long) copied[i + 1]).intValue()).hold(edges.value(((Long) copied[i]).intValue()));
        }
        if (result == Transform.SKIP) warn();
        else if (isGood("", result, edges.count - 1)) edges.write(result);
      }
    });
  }

  /** Without a count, until the class says STOP. */
  void generate(long count) {
    run(() -> {
      start(attributes, edges.targets);
      UserObject.Function generate = code.function(List.of("generate"), RECORDS);
      for (long number = 0; (number < count || count < 0) && !isCancelled; number++) {
        edges.resetOutputs();
        int result = generate.code(Transform.ALL, (Object) edges.out);
        if (result == Transform.STOP && count < 0) return;
        if (result != Transform.SKIP && isGood("", result, number)) edges.write(result);
      }
    });
  }

  void partition(String[] key) {
    run(() -> {
      RecordKey fields = key.length == 0 ? null : new RecordKey(key, edges.sources[0]);
      if (code.find("init", 4) == null) start(edges.targets.length, fields);
      else start(edges.targets.length, fields, attributes, edges.sources[0]);
      UserObject.Function port = code.function(List.of("getOutputPort"), RECORD);
      while (edges.next()) edges.write(port.code(0, edges.in[0]), edges.in[0]);
    });
  }

  void filter() {
    run(() -> {
      start();
      UserObject.Function isValid = code.function(List.of("isValid"), RECORD);
      while (edges.next()) edges.write((Boolean) isValid.call(edges.in[0]) ? 0 : 1, edges.in[0]);
    });
  }

  /** Clover 2.3 asks for the count again before each record. */
  void normalize(boolean asksAgain) {
    run(() -> {
      start(attributes, edges.sources[0], edges.targets[0]);
      UserObject.Function count = code.function(List.of("count"), RECORD);
      UserObject.Function transform = code.function(List.of("transform"), RECORD, RECORD, int.class);
      Method clean = code.find("clean", 0);
      while (edges.next()) {
        int records = count.code(0, edges.in[0]);
        if (!asksAgain) isGood("count", records, edges.count - 1);
        for (int index = 0; index < records; index++) {
          if (isGood("transform", transform.code(0, edges.in[0], edges.out[0], index), edges.count - 1)) {
            edges.write(0);
            edges.resetOutputs();
          }
          if (asksAgain) records = count.code(0, edges.in[0]);
        }
        if (clean != null) clean.invoke(code.instance);
      }
    });
  }

  void denormalize() {
    run(() -> {
      start(attributes, edges.sources[0], edges.targets[0]);
      UserObject.Function append = code.function(List.of("append", "addInputRecord"), RECORD);
      UserObject.Function transform = code.function(List.of("transform", "getOutputRecord"), RECORD);
      Method clean = code.find("clean", 0);
      for (boolean hasRow = edges.advance(); hasRow; ) {
        for (long group = edges.group(); hasRow && edges.group() == group; hasRow = edges.advance()) {
          edges.load();
          // The class may keep the record.
          isGood("append", append.code(0, edges.in[0].duplicate()), edges.count);
        }
        edges.resetOutputs();
        if (isGood("transform", transform.code(0, edges.out[0]), edges.count)) edges.write(0);
        if (clean != null) clean.invoke(code.instance);
      }
    });
  }

  void rollUp(Object[] accumulator, boolean isSorted) {
    run(() -> {
      DataRecordMetadata kept = accumulator == null ? null : new DataRecordMetadata(accumulator);
      start(attributes, edges.sources[0], kept, edges.targets);
      new Rollup(code, edges, kept).run(isSorted);
    });
  }

  @Override
  public void cancel() {
    isCancelled = true;
  }

  private void run(Work work) {
    try {
      code = new UserObject(type);
      code.tell("setGraph", node.getGraph());
      code.tell("setNode", node);
      work.run();
      code.tell("postExecute");
      code.tell("finished");
      ports.flush();
    } catch (Throwable thrown) {
      throw ports.located(UserObject.failure(thrown));
    }
  }

  private void start(Object... arguments) throws ReflectiveOperationException {
    if (Boolean.FALSE.equals(code.tell("init", arguments))) {
      throw new Failure(Failure.Kind.INVALID, "the method init returned false" + reason());
    }
    code.tell("preExecute");
  }

  /** For a negative code it follows the node's error actions, and throws unless the run is to go on. */
  private boolean isGood(String function, int result, long record) throws ReflectiveOperationException {
    if (result >= 0) return true;
    try {
      host.attempt("errorCode", function, result, record);
    } catch (Failure failure) {
      throw new Failure(failure.kind(), failure.getMessage() + reason());
    }
    warn();
    return false;
  }

  private void warn() throws ReflectiveOperationException {
    if (edges.sources.length > 0 && edges.sources[0].getField(0).facts.isVersion4) return;
    if (code.tell("getMessage") instanceof String message) host.call("log", BASIC_LEVEL, message);
  }

  private String reason() throws ReflectiveOperationException {
    return code.tell("getMessage") instanceof String message ? ": " + message : "";
  }
}
