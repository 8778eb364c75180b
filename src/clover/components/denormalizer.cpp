#include "clover/group_bounds.hpp"
#include "clover/java/class_stage.hpp"
#include "clover/script_run.hpp"

namespace samovar::clover {
namespace {

using Order = GroupBounds::Order;

struct Options : ScriptOptions, ErrorOptions {
  InputField key;
  Order order = Order::Either;
  int64_t size = 0;
  bool allows_short_group = false, nulls_are_equal = true;
  static void describe(OptionSet<Options>& set) {
    describe_as(set, {"denormalize", "denormalizeURL", "denormalizeClass", "charset"});
    describe_errors(set);
    set.add("key", &Options::key)
        .doc("Fields that a group's records share. With neither this nor a size, all records are one group.");
    set.add("order", &Options::order,
            {{"Auto", Order::Either},
             {"Asc", Order::Ascending},
             {"Desc", Order::Descending},
             {"Ignore", Order::Ignored}})
        .doc("The order that the keys must have.");
    set.add("groupSize", &Options::size).doc("Number of records in a group, instead of a key.");
    set.add("incompleteGroupAllowed", &Options::allows_short_group).doc("The last group may have fewer.");
    set.add("equalNULL", &Options::nulls_are_equal).doc("Records with null keys may be in one group.");
  }
};

void require_whole_groups(const Options& options, int64_t records) {
  if (options.size > 0 && records % options.size != 0 && !options.allows_short_group)
    throw invalid("the last group has {} records, not {}", records % options.size, options.size);
}

JavaWork java_work(const Options& options, const NodeContext& node, GroupBounds bounds) {
  return {
      {{&node.input().metadata}, {&node.output()}},
      [](const java::Object& component) { component.call("denormalize"); },
      ErrorActions(options, node),
      [bounds = std::move(bounds), size = options.size, count = int64_t{0}](const Batch& batch, size_t row) mutable {
        return size > 0 ? count++ / size : count += bounds.starts_group(batch, row) ? 1 : 0;
      },
      [options](int64_t records) { require_whole_groups(options, records); }};
}

void bind(const Options& options, NodeContext& node) {
  const ScriptSource source = load_script(options, node);
  const GroupBounds groups(node, options.key, options.order, node.version() == Version::V23, options.nulls_are_equal);
  if (source.is_java())
    return emit_by_port(node, run_in_java(node, source, {node.input().stream}, java_work(options, node, groups)));
  const Script script = compile_script(node, source, {{&node.input().metadata}, {&node.output()}});
  const ScriptFunction append(*script, {"append", "addInputRecord"}),
      transform(*script, {"transform", "getOutputRecord"});
  const ctl::Function* clean = node.version() == Version::V4 ? script->find("clean") : nullptr;
  const auto work = [=, size = options.size](ScriptStage& stage) {
    ScriptRun& run = stage.run;
    GroupBounds bounds = groups;
    int64_t seen = 0;
    const auto end_group = [&] {
      run.reset_outputs();
      const int64_t code = run.code(transform, 0);
      code < 0 ? stage.actions.handle("transform", code, seen) : run.write(0);
      if (clean != nullptr) run.interpreter().call(*clean);
    };
    stage.for_each_row([&](const Batch& batch, size_t row) {
      if ((size > 0 ? seen % size == 0 : bounds.starts_group(batch, row)) && seen > 0) end_group();
      run.load(batch, row);
      ++seen;
      if (const int64_t code = run.code(append, 0); code < 0) stage.actions.handle("append", code, seen);
    });
    require_whole_groups(options, seen);
    if (seen > 0) end_group();
  };
  emit_by_port(node, add_script_stage(node, script, {node.input().stream}, ErrorActions(options, node), work));
}

const Component registration =
    define_component("DENORMALIZER", bind)
        .ports(1, 1)
        .doc("Makes one record from each group of neighbours, by a script's `append()` and `transform()`.");

}  // namespace
}  // namespace samovar::clover
