#include "base/strings.hpp"
#include "expr/convert.hpp"
#include "expr/functions/logic.hpp"
#include "kettle/field_options.hpp"
#include "kettle/keys.hpp"
#include "kettle/operand_text.hpp"
#include "operators/project.hpp"

namespace samovar::kettle {
namespace {

struct KeyPair {
  InputField main, table;

  static void describe(OptionSet<KeyPair>& set) {
    set.add("main", &KeyPair::main).tag("name").required().doc("Field of the rows that are looked up.");
    set.add("table", &KeyPair::table)
        .tag("field")
        .required()
        .doc("Field of the lookup step. Its type counts for both.");
  }
};

struct Value {
  InputField name;
  std::string rename, fallback;
  Type type = Type::String;

  static void describe(OptionSet<Value>& set) {
    set.add("name", &Value::name).required().doc("Field of the lookup step.");
    set.add("rename", &Value::rename).doc("Its name in the result.");
    set.add("fallback", &Value::fallback).tag("default").doc("Value when the key is not found.");
    set.add("type", &Value::type, type_names()).lenient().doc("Type of that value. A Boolean without one is false.");
  }
};

struct Options {
  StepName from;
  std::vector<KeyPair> keys;
  std::vector<Value> values;

  static void describe(OptionSet<Options>& set) {
    set.add("from", &Options::from).required().doc("Step with the table. Of its rows with one key, the last counts.");
    set.add("keys", &Options::keys).tag("lookup/key").doc("Fields that must be equal. Null equals null.");
    set.add("values", &Options::values).tag("lookup/value").doc("Fields to add.");
  }
};

// Defaults are spelled as in Java source, whatever the locale and the field's mask.
Expr fallback_for(const Value& value, const Field& field, const ValueSettings& settings) {
  if (value.type == Type::Boolean && field.type == Type::Boolean) {
    return fn::boolean(is_yes(value.fallback));
  }
  if (value.fallback.empty()) return nullptr;
  const Format format =
      is_numeric(field.type) ? Format{.decimal = ".", .group = ",", .trim = Trim::Both} : field.format;
  return at_place(value.name.place, [&] {
    return constant(evaluate_constant(convert(constant_text_of(value.fallback), field.type, format, settings)));
  });
}

void bind(const Options& options, StepContext& step) {
  Side table{step.input_from(options.from)}, main{step.input()};
  if (options.keys.empty()) throw invalid("it has no key fields");
  const Fields main_fields = step.fields();
  const Fields values = step.fields(table.stream);
  for (const KeyPair& pair : options.keys) {
    const Operand own = require(main_fields, pair.main), other = require(values, pair.table);
    const Type type = other.field.type;
    main.key.push_back({type == Type::String ? text_for_matching(own, step.settings()) : main_fields.as(type, own)});
    table.key.push_back({other.value});
  }

  const Stream joined = lookup_join(step, main, table, Duplicates::LastWins);
  Fields fields = step.fields(joined);
  const Expr found = fields[fields.size() - 1].value;
  std::vector<Operand> added;
  for (const Value& value : options.values) {
    auto [field, found_value] = fields[main_fields.size() + require(table.stream.schema, value.name)];
    field.name = value.rename.empty() ? value.name.text : value.rename;
    const Expr fallback = fallback_for(value, field, step.settings());
    added.push_back({field, fallback ? choose(found, found_value, fallback) : found_value});
  }
  while (fields.size() > main_fields.size()) fields.remove(main_fields.size());
  for (const auto& [field, value] : added) fields.append(field, value);
  step.emit(project(step, joined, fields));
}

const Step registration =
    define_step("StreamLookup", bind).doc("Adds fields from the row of another step that has the same key.");

}  // namespace
}  // namespace samovar::kettle
