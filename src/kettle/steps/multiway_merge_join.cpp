#include <numeric>

#include "base/strings.hpp"
#include "expr/functions/logic.hpp"
#include "kettle/keys.hpp"
#include "operators/project.hpp"
#include "operators/sort.hpp"

namespace samovar::kettle {
namespace {

enum class JoinType { Inner, Full };

struct Options {
  std::vector<StepName> inputs;
  std::vector<InputField> keys;
  JoinType type = JoinType::Inner;

  static void describe(OptionSet<Options>& set) {
    set.add("inputs", &Options::inputs).tag("step#").doc("Steps to join, as step0, step1 and so on.");
    set.add("keys", &Options::keys).tag("keys/key").doc("For each input, its key fields with commas between them.");
    set.add("type", &Options::type, {{"INNER", JoinType::Inner}, {"FULL OUTER", JoinType::Full}})
        .tag("join_type")
        .required()
        .doc("Whether rows without a match are kept.");
  }
};

std::vector<InputField> key_fields(const InputField& list) {
  std::vector<InputField> fields;
  for (const std::string& name : split(list.text, ",")) fields.push_back({std::string(trimmed(name)), list.place});
  return fields;
}

// The joined rows so far have the fields of the inputs, then their key.
Side join_next(StepContext& step, const Side& joined, const Side& next) {
  // The first input changes fastest among equal keys, so the later one is the outer loop.
  const Stream pairs = merge_join(step, next, joined);
  const size_t parts = next.key.size(), next_size = next.stream.schema.size();
  Fields fields = step.fields(pairs);
  std::vector<ColumnIndex> order(fields.size() - next_size - parts);
  std::iota(order.begin(), order.end(), next_size);
  for (ColumnIndex i = 0; i < next_size - parts; ++i) order.push_back(i);
  for (size_t i = 0; i < parts; ++i) {
    const auto [field, value] = fields[pairs.schema.size() - parts + i];
    order.push_back(fields.append(field, fn::if_null(value, fields[next_size - parts + i].value)));
  }
  fields.select(order);
  return {project(step, pairs, fields)};
}

Side keyed_by_last_fields(StepContext& step, const Side& side, size_t parts, bool keeps_unmatched) {
  std::vector<ColumnIndex> columns(parts);
  std::iota(columns.begin(), columns.end(), side.stream.schema.size() - parts);
  return {side.stream, key_of(step.fields(side.stream), columns), keeps_unmatched};
}

void bind(const Options& options, StepContext& step) {
  if (options.keys.size() < options.inputs.size())
    throw invalid("it has {} inputs but keys for {}", options.inputs.size(), options.keys.size());
  const std::vector<std::string> enabled = step.input_steps();
  std::optional<Side> joined;
  std::vector<Field> key;
  Schema schema;
  for (size_t i = 0; i < options.inputs.size(); ++i) {
    if (std::ranges::count(enabled, options.inputs[i].text) == 0) continue;
    const Stream input = step.input_from(options.inputs[i]);
    const std::vector<InputField> names = key_fields(options.keys[i]);
    if (joined && names.size() != key.size()) throw invalid("its inputs differ in their number of key fields");
    schema = joined_schema(schema, input.schema);
    Fields fields = step.fields(input);
    for (size_t part = 0; part < names.size(); ++part) {
      const Operand operand = require(fields, names[part]);
      if (!joined) key.push_back(operand.field);
      fields.append(key[part], fields.as(key[part].type, operand));
    }
    const auto keyed = [&](const Side& side) {
      return keyed_by_last_fields(step, side, key.size(), options.type == JoinType::Full);
    };
    const Side next = keyed({project(step, input, fields)});
    const bool is_first = !joined;
    joined = is_first ? next : keyed(join_next(step, *joined, next));
    if (!is_first) joined->stream.order = order_of(joined->key);
  }
  if (!joined) return step.emit(step.input());
  Fields fields = step.fields(joined->stream);
  while (fields.size() > schema.size()) fields.remove(schema.size());
  for (ColumnIndex i = 0; i < schema.size(); ++i) fields.edit(i).name = schema[i].name;
  step.emit(project(step, joined->stream, fields));
}

const Step registration =
    define_step("MultiwayMergeJoin", bind).doc("Joins any number of streams on equal keys, as Merge join does two.");

}  // namespace
}  // namespace samovar::kettle
