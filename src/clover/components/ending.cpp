#include "clover/row_script.hpp"
#include "operators/generate.hpp"
#include "operators/watch.hpp"

namespace samovar::clover {
namespace {

struct Options {
  std::string message = "user abort", mapping;
  static void describe(OptionSet<Options>& set) {
    set.add("errorMessage", &Options::message).doc("What the run fails with.");
    set.add("mapping", &Options::mapping).doc("A script whose `transform()` sets `$out.0.errorMessage` instead.");
  }
};

Stream mapped_messages(const std::string& code, NodeContext& node, const Stream& rows) {
  static const Metadata result{"RunStatus", {{.name = "errorMessage", .null_values = {""}}}};
  ctl::RecordPorts ports{.outputs = {&result}};
  if (!node.inputs().empty()) ports.inputs = {&node.input().metadata};
  const Script script = compile_script(node, load_script({.code = code}, node), ports);
  return run_for_each_row(node, rows, {script, ScriptFunction(*script, {"transform"}), RowScript::Role::Transform})[0];
}

void bind_fail(const Options& options, NodeContext& node) {
  Stream rows = node.inputs().empty() ? fixed_rows(node, {}, {.rows = 1}) : node.input().stream;
  Expr text = null_of(Type::String);
  if (!options.mapping.empty()) {
    rows = at_place({.option = "mapping"}, [&] { return mapped_messages(options.mapping, node, rows); });
    text = column_at(rows.schema, 0);
  }
  const auto fail = [message = options.message](uint64_t /*number*/, Watcher::Texts texts) -> Watcher::Next {
    throw invalid("{}", texts[0].value_or(message));
  };
  watch(node, rows, {.description = "fail at the first record", .texts = {text}, .look = fail});
}

void bind_success(const NoOptions& /*options*/, NodeContext& /*node*/) {}

const Component fail = define_component("FAIL", bind_fail)
                           .ports(1, 0)
                           .doc("Fails the run at its first record or, without an edge, when its phase starts.");
const Component success =
    define_component("SUCCESS", bind_success).ports(ComponentType::any_number, 0).doc("Discards records.");

}  // namespace
}  // namespace samovar::clover
