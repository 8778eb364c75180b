#include "kettle/step.hpp"
#include "operators/hops.hpp"

namespace samovar::kettle {
namespace {

struct Options {
  StepName head, tail;

  static void describe(OptionSet<Options>& set) {
    set.add("head_name", &Options::head).required().doc("The step whose rows come first.");
    set.add("tail_name", &Options::tail).required().doc("The step whose rows follow. It must have the same fields.");
  }
};

std::string field_at(const Schema& schema, ColumnIndex position) {
  if (position >= schema.size()) return "missing";
  return fmt::format("\"{}\" ({})", schema[position].name, type_name(schema[position].type));
}

void bind(const Options& options, StepContext& step) {
  const Stream head = step.input_from(options.head), tail = step.input_from(options.tail);
  const size_t compared = head.has_no_rows || tail.has_no_rows ? 0 : std::max(head.schema.size(), tail.schema.size());
  for (ColumnIndex i = 0; i < compared; ++i) {
    if (equals_ignoring_case(field_at(head.schema, i), field_at(tail.schema, i))) continue;
    throw invalid("its inputs differ: field {} is {} in {} and {} in {}", i + 1, field_at(head.schema, i),
                  shown(options.head.text), field_at(tail.schema, i), shown(options.tail.text));
  }
  step.emit(concatenate(step, {head, tail}));
}

const Step registration = define_step("Append", bind).doc("Emits all rows of one step, then all of another.");

}  // namespace
}  // namespace samovar::kettle
