#include "clover/java/class_stage.hpp"
#include "clover/script_run.hpp"

namespace samovar::clover {
namespace {

struct Options : ScriptOptions, ErrorOptions {
  static void describe(OptionSet<Options>& set) {
    describe_as(set, {"normalize", "normalizeURL", "normalizeClass", "charset"});
    describe_errors(set);
  }
};

void bind(const Options& options, NodeContext& node) {
  const ScriptSource source = load_script(options, node);
  const ctl::RecordPorts ports{{&node.input().metadata}, {&node.output()}};
  if (source.is_java()) {
    const auto loop = [is_old = node.version() == Version::V23](const java::Object& component) {
      component.call("normalize", {is_old});
    };
    return emit_by_port(node,
                        run_in_java(node, source, {node.input().stream}, {ports, loop, ErrorActions(options, node)}));
  }
  const Script script = compile_script(node, source, ports);
  const ScriptFunction count(*script, {"count"}), transform(*script, {"transform"}, 1);
  const ctl::Function* clean = node.version() == Version::V4 ? script->find("clean") : nullptr;
  const auto work = [=](ScriptStage& stage) {
    ScriptRun& run = stage.run;
    ctl::Value index = ctl::whole_value(ctl::Kind::Integer, 0);
    uint64_t number = 0;
    stage.for_each_row([&](const Batch& batch, size_t row) {
      run.load(batch, row);
      const int64_t records = run.code(count, 0);
      if (records < 0) stage.actions.handle("count", records, number);
      for (index.whole = 0; index.whole < records; ++index.whole) {
        if (const int64_t code = run.code(transform, 0, {&index}); code < 0) {
          stage.actions.handle("transform", code, number);
          continue;
        }
        run.write(0);
        run.reset_outputs();
      }
      if (clean != nullptr) run.interpreter().call(*clean);
      ++number;
    });
  };
  emit_by_port(node, add_script_stage(node, script, {node.input().stream}, ErrorActions(options, node), work));
}

const Component registration = define_component("NORMALIZER", bind)
                                   .ports(1, 1)
                                   .doc("Makes `count()` records from each record, by a script's `transform(index)`.");

}  // namespace
}  // namespace samovar::clover
