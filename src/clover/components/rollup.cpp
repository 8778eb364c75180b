#include "clover/group_bounds.hpp"
#include "clover/java/class_stage.hpp"
#include "clover/script_run.hpp"

namespace samovar::clover {
namespace {

using ctl::Value;

struct Options : ScriptOptions {
  InputField key;
  std::string accumulator;
  bool is_sorted = true, nulls_are_equal = true;
  static void describe(OptionSet<Options>& set) {
    describe_as(set, {"transform", "transformUrl", "transformClassName", "transformUrlCharset"});
    set.add("groupKeyFields", &Options::key)
        .doc("Fields that a group's records share. Without them, all records are one group.");
    set.add("groupAccumulatorMetadataId", &Options::accumulator).doc("Metadata of the record that each group keeps.");
    set.add("inputSorted", &Options::is_sorted)
        .doc("The records come in the order of the key. Otherwise all groups are held in memory.");
    set.add("equalNULL", &Options::nulls_are_equal).doc("Records with null keys may be in one group.");
  }
};

class Rollup {
 public:
  Rollup(const ctl::Program& program, const Metadata& accumulator)
      : blank_(ctl::blank_record(accumulator, program.environment)),
        init_(program, {"initGroup"}, 1),
        update_(program, {"updateGroup"}, 1),
        finish_(program, {"finishGroup"}, 1),
        after_update_(program, {"updateTransform"}, 2),
        after_finish_(program, {"transform"}, 2) {}

  void run_sorted(ScriptStage& stage, GroupBounds bounds) const {
    Value accumulator;
    stage.for_each_row([&](const Batch& batch, size_t row) {
      const bool starts = bounds.starts_group(batch, row);
      if (starts && !accumulator.is_null()) finish(stage.run, accumulator);
      stage.run.load(batch, row);
      if (starts) start(stage.run, accumulator);
      update(stage.run, accumulator);
    });
    if (!accumulator.is_null()) finish(stage.run, accumulator);
  }

  // Each group ends with its first record as the input.
  void run_unsorted(ScriptStage& stage, GroupBounds bounds) const {
    struct Group {
      Value first, accumulator;
    };
    std::deque<Group> groups;
    std::unordered_map<std::string, size_t> numbers;
    Reservation memory(stage.ports.run().memory);
    const size_t group_bytes =
        (stage.run.input().collection->items.size() + blank_.collection->items.size() + 8) * sizeof(Value);
    stage.for_each_row([&](const Batch& batch, size_t row) {
      bounds.starts_group(batch, row);
      stage.run.load(batch, row);
      const size_t number =
          bounds.is_lone() ? groups.size() : numbers.try_emplace(bounds.key(), groups.size()).first->second;
      if (number == groups.size()) {
        if (!memory.resize((number + 1) * group_bytes))
          throw environment(
              "the groups do not fit the memory budget; sort the records first, or raise it with --memory");
        groups.emplace_back().first.copy(stage.run.input());
        start(stage.run, groups.back().accumulator);
      }
      update(stage.run, groups[number].accumulator);
    });
    for (const Group& group : groups) {
      stage.run.input().share(group.first);
      finish(stage.run, group.accumulator);
    }
  }

 private:
  void start(ScriptRun& run, Value& accumulator) const {
    accumulator.copy(blank_);
    run.call(init_, {&accumulator});
  }

  // In TL, a function that returns nothing says no here, and yes when the group ends.
  void update(ScriptRun& run, const Value& accumulator) const {
    if (says_yes(run.call(update_, {&accumulator}), false)) write_records(run, after_update_, accumulator);
  }
  void finish(ScriptRun& run, const Value& accumulator) const {
    if (says_yes(run.call(finish_, {&accumulator}), true)) write_records(run, after_finish_, accumulator);
  }
  static bool says_yes(const Value& result, bool usual) {
    return result.kind == ctl::Kind::Boolean ? result.whole != 0 : usual;
  }

  static void write_records(ScriptRun& run, const ScriptFunction& function, const Value& accumulator) {
    for (Value counter = ctl::whole_value(ctl::Kind::Integer, 0);; ++counter.whole) {
      run.reset_outputs();
      const int64_t code = run.code(function, skip_record, {&counter, &accumulator});
      if (code == skip_record) return;
      run.write(code);
    }
  }

  Value blank_;
  ScriptFunction init_, update_, finish_, after_update_, after_finish_;
};

JavaWork java_work(const NodeContext& node, const Metadata* accumulator, GroupBounds bounds, bool is_sorted) {
  const auto loop = [=, &settings = node.settings()](const java::Object& component) {
    component.call("rollUp", {metadata_to_java(accumulator, settings), is_sorted});
  };
  const auto group_of = [bounds = std::move(bounds), is_sorted, count = int64_t{0},
                         numbers = std::unordered_map<std::string, int64_t>()](const Batch& batch, size_t row) mutable {
    if (bounds.starts_group(batch, row)) ++count;
    return is_sorted || bounds.is_lone() ? count : numbers.try_emplace(bounds.key(), count).first->second;
  };
  return {.ports = {{&node.input().metadata}, output_records(node)}, .run = loop, .group_of = group_of};
}

void bind(const Options& options, NodeContext& node) {
  static const Metadata none;
  const ScriptSource source = load_script(options, node);
  const Metadata* accumulator = options.accumulator.empty() ? nullptr : &node.graph().metadata(options.accumulator);
  const bool is_sorted = options.is_sorted || options.key.empty();
  const GroupBounds bounds(node, options.key, is_sorted ? GroupBounds::Order::Either : GroupBounds::Order::Ignored,
                           true, options.nulls_are_equal);
  if (source.is_java()) {
    return emit_by_port(
        node, run_in_java(node, source, {node.input().stream}, java_work(node, accumulator, bounds, is_sorted)));
  }
  const Script script = compile_script(node, source, {{&node.input().metadata}, output_records(node)});
  const Rollup rollup(*script, accumulator == nullptr ? none : *accumulator);
  const auto work = [=](ScriptStage& stage) {
    is_sorted ? rollup.run_sorted(stage, bounds) : rollup.run_unsorted(stage, bounds);
  };
  emit_by_port(node, add_script_stage(node, script, {node.input().stream}, {}, work));
}

const Component registration = define_component("ROLLUP", bind)
                                   .ports(1, ComponentType::any_number)
                                   .doc("Makes any number of records for each record and each group, by a script.");

}  // namespace
}  // namespace samovar::clover
