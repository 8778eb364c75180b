package samovar.clover;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jetel.component.Transform;
import org.jetel.data.DataRecord;
import org.jetel.metadata.DataRecordMetadata;

/** The order in which ROLLUP calls the user's class. */
final class Rollup {
  private final Edges edges;
  private final DataRecordMetadata kept;
  private final UserObject.Function init, update, finish, afterUpdate, afterFinish;

  private record Group(DataRecord first, DataRecord accumulator) {}

  Rollup(UserObject code, Edges edges, DataRecordMetadata kept) {
    this.edges = edges;
    this.kept = kept;
    Class<?> record = DataRecord.class;
    init = code.function(List.of("initGroup"), record, record);
    update = code.function(List.of("updateGroup"), record, record);
    finish = code.function(List.of("finishGroup"), record, record);
    afterUpdate = code.function(List.of("updateTransform"), int.class, record, record, DataRecord[].class);
    afterFinish = code.function(List.of("transform"), int.class, record, record, DataRecord[].class);
  }

  /** A sorted group ends with its last record as the input, and any other with its first. */
  void run(boolean isSorted) throws ReflectiveOperationException {
    Map<Long, Group> groups = new LinkedHashMap<>();
    while (edges.advance()) {
      Group group = groups.get(edges.group());
      if (group == null && isSorted) finishAll(groups);
      edges.load();
      if (group == null) {
        group = new Group(isSorted ? edges.in[0] : edges.in[0].duplicate(), kept == null ? null : new DataRecord(kept));
        groups.put(edges.group(), group);
        init.call(edges.in[0], group.accumulator);
      }
      if ((Boolean) update.call(edges.in[0], group.accumulator)) write(afterUpdate, edges.in[0], group.accumulator);
    }
    finishAll(groups);
  }

  private void finishAll(Map<Long, Group> groups) throws ReflectiveOperationException {
    for (Group group : groups.values()) {
      if ((Boolean) finish.call(group.first, group.accumulator)) write(afterFinish, group.first, group.accumulator);
    }
    groups.clear();
  }

  private void write(UserObject.Function function, DataRecord input, DataRecord accumulator)
      throws ReflectiveOperationException {
    for (int counter = 0; ; counter++) {
      edges.resetOutputs();
      int result = function.code(Transform.SKIP, counter, input, accumulator, edges.out);
      if (result == Transform.SKIP) return;
      edges.write(result);
    }
  }
}
