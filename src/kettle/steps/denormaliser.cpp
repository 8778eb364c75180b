#include <algorithm>

#include "expr/convert.hpp"
#include "expr/functions/compare.hpp"
#include "expr/functions/logic.hpp"
#include "kettle/aggregates.hpp"
#include "kettle/field_options.hpp"
#include "kettle/keys.hpp"
#include "kettle/new_field.hpp"
#include "kettle/operand_text.hpp"
#include "operators/project.hpp"

namespace samovar::kettle {
namespace {

struct Target {
  InputField source;
  std::string key_value, name, mask;
  Type type = Type::String;
  int length = -1, precision = -1;
  AggregateType aggregate = AggregateType::None;

  static void describe(OptionSet<Target>& set) {
    set.add("source", &Target::source).tag("field_name").required().doc("Field with the value. It is removed.");
    set.add("key_value", &Target::key_value).variables().doc("The rows whose key field has this text give the value.");
    set.add("name", &Target::name).tag("target_name").required().doc("New field.");
    set.add("type", &Target::type, type_names()).tag("target_type").lenient().doc("Its type.");
    set.add("mask", &Target::mask).tag("target_format").doc("Reads text into a date.");
    set.add("length", &Target::length).tag("target_length").doc("Its length.");
    set.add("precision", &Target::precision).tag("target_precision").doc("Its precision.");
    set.add("aggregate", &Target::aggregate, aggregate_names())
        .tag("target_aggregation_type")
        .lenient()
        .doc("For several such rows: SUM, AVERAGE, MIN, MAX, COUNT_ALL or CONCAT_COMMA. Otherwise the last counts.");
  }
};

struct Options {
  InputField key;
  std::vector<InputField> group;
  std::vector<Target> targets;

  static void describe(OptionSet<Options>& set) {
    set.add("key", &Options::key)
        .tag("key_field")
        .required()
        .doc("Field that says which new field a row is for. It is removed.");
    set.add("group", &Options::group)
        .tag("group/field/name")
        .doc("Neighbours that agree in these fields make one row.");
    set.add("targets", &Options::targets).tag("fields/field").doc("The new fields.");
  }
};

// Two aggregates: the value, and whether a null overrules it.
void add_target(const Target& target, const Fields& fields, const Expr& key, StepContext& step,
                std::vector<Aggregate>& all) {
  using enum AggregateType;
  Operand source = require(fields, target.source);
  if (is_temporal(target.type) && !target.mask.empty()) source.field.format.mask = target.mask;
  const Expr matches = target.key_value.empty()
                           ? fn::boolean(false)
                           : fn::compare(fn::Relation::Equal, key, constant_text_of(target.key_value));
  const auto if_matching = [&](const Expr& value) { return choose(matches, value, null_of(value->type)); };
  const bool adds = target.aggregate == Sum || target.aggregate == Average;
  if (adds && !is_numeric(target.type))
    throw invalid("the field {} must be numeric to hold a sum or an average", shown(target.name));
  Aggregate aggregate{{target.name, target.type}, Aggregation::Last, if_matching(fields.as(target.type, source))};
  Aggregate overruled{{"overruled", Type::Boolean}, Aggregation::Last, null_of(Type::Boolean)};
  if (adds) {
    aggregate.function = target.aggregate == Sum ? Aggregation::Sum : Aggregation::Average;
  } else if (target.aggregate == Minimum || target.aggregate == Maximum) {
    aggregate.function = target.aggregate == Minimum ? Aggregation::Minimum : Aggregation::Maximum;
    if (target.aggregate == Minimum && step.variables().is_on("KETTLE_AGGREGATION_MIN_NULL_IS_VALUED")) {
      overruled = {overruled.field, Aggregation::Maximum, if_matching(fn::is_null(source.value))};
    }
  } else if (target.aggregate == CountValues) {
    aggregate = {{target.name, Type::Integer}, Aggregation::Count, if_matching(matches)};
  } else if (target.aggregate == ConcatComma) {
    aggregate = {
        {target.name}, Aggregation::Concatenation, if_matching(fields.as(Type::String, source)), false, {}, ","};
  } else {
    overruled.subject = if_matching(fn::is_null(source.value));
  }
  all.push_back(std::move(aggregate));
  all.push_back(std::move(overruled));
}

void bind(const Options& options, StepContext& step) {
  const Fields input = step.fields();
  std::vector<ColumnIndex> removed{require(input.schema(), options.key)};
  for (const Target& target : options.targets) removed.push_back(require(input.schema(), target.source));
  if (std::ranges::count(removed, removed.front()) > 1)
    throw invalid("the key field {} is also a value field", shown(options.key.text));

  Grouping grouping{require_key(input, options.group)};
  for (ColumnIndex i = 0; i < input.size(); ++i) {
    if (std::ranges::count(removed, i) == 0) grouping.aggregates.push_back(picked(input[i], Aggregation::Last));
  }
  const size_t kept = grouping.aggregates.size();
  const Expr key = text_for_matching(input[removed.front()], step.settings());
  for (const Target& target : options.targets) add_target(target, input, key, step, grouping.aggregates);
  const Stream groups = group_adjacent(step, step.input(), grouping);

  const Fields results = step.fields(groups);
  Fields fields = results;
  while (fields.size() > kept) fields.remove(fields.size() - 1);
  for (size_t i = 0; i < options.targets.size(); ++i) {
    const Target& target = options.targets[i];
    Operand result = results[kept + (2 * i)];
    if (target.aggregate == AggregateType::ConcatComma) result.value = null_if_empty(result.value);
    Field field = new_field(target.name, target.type, step.settings());
    field.format.length = target.length;
    field.format.precision = target.precision;
    fields.append(field,
                  choose(results[kept + (2 * i) + 1].value, null_of(target.type), results.as(target.type, result)));
  }
  step.emit(nulls_as_zeros(step, project(step, groups, fields), kept, fields.size()));
}

const Step registration = define_step("Denormaliser", bind)
                              .doc(
                                  "Turns each run of key and value rows into one row with a field for each key. The "
                                  "other fields are those of its last row.");

}  // namespace
}  // namespace samovar::kettle
