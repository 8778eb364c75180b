#include <map>

#include "data/value_text.hpp"
#include "expr/convert.hpp"
#include "expr/functions/compare.hpp"
#include "expr/functions/logic.hpp"
#include "expr/functions/patterns.hpp"
#include "expr/functions/text.hpp"
#include "expr/lift.hpp"
#include "kettle/literal_field.hpp"
#include "kettle/step.hpp"
#include "operators/check_rows.hpp"
#include "operators/generate.hpp"
#include "operators/join.hpp"

namespace samovar::kettle {
namespace {

struct Validation {
  InputField field, source_field;
  StepName source_step;
  bool allows_null = false, only_null = false, only_digits = false, checks_type = false, has_source = false;
  Type type = no_type;
  std::string mask, decimal, group, least, most, shortest, longest;
  std::string start, end, bad_start, bad_end, pattern, bad_pattern, code, description;
  std::vector<std::string> allowed;

  static void describe(OptionSet<Validation>& set) {
    using V = Validation;
    set.add("name", &V::field).required().doc("The field to check.");
    set.add("null_allowed", &V::allows_null).doc("Null passes, and skips the rules on values.");
    set.add("only_null_allowed", &V::only_null).doc("Only null passes.");
    set.add("data_type", &V::type, type_names()).doc("Type of the minimum, maximum and allowed values.");
    set.add("data_type_verified", &V::checks_type).doc("The field must have that type.");
    set.add("conversion_mask", &V::mask).doc("Mask that reads those values.");
    set.add("decimal_symbol", &V::decimal).doc("Their decimal symbol.");
    set.add("grouping_symbol", &V::group).doc("Their symbol between groups of digits.");
    set.add("min_length", &V::shortest).variables().doc("Least length of the value as text.");
    set.add("max_length", &V::longest).variables().doc("Greatest length of the value as text.");
    set.add("min_value", &V::least).variables().doc("Least value.");
    set.add("max_value", &V::most).variables().doc("Greatest value.");
    set.add("allowed_value", &V::allowed).tag("allowed_value/value").variables().doc("The only values that pass.");
    set.add("is_sourcing_values", &V::has_source).doc("Takes the allowed values from another step.");
    set.add("sourcing_step", &V::source_step).doc("That step.");
    set.add("sourcing_field", &V::source_field).doc("Its field.");
    set.add("only_numeric_allowed", &V::only_digits).doc("Text must be all digits.");
    set.add("start_string", &V::start).variables().doc("Text that the value must start with.");
    set.add("end_string", &V::end).variables().doc("Text that it must end with.");
    set.add("start_string_not_allowed", &V::bad_start).variables().doc("Text that it must not start with.");
    set.add("end_string_not_allowed", &V::bad_end).variables().doc("Text that it must not end with.");
    set.add("regular_expression", &V::pattern).variables().doc("Pattern that the whole value must match.");
    set.add("regular_expression_not_allowed", &V::bad_pattern).variables().doc("Pattern that it must not match.");
    set.add("error_code", &V::code).variables().doc("Code for the error row, in place of KVD001 to KVD015.");
    set.add("error_description", &V::description).variables().doc("Description for the error row.");
  }

  bool has_list() const { return has_source || !allowed.empty(); }
  Field constants() const { return {field.text, type == no_type ? Type::String : type, {mask, decimal, group}}; }
};

struct Options {
  std::vector<Validation> validations;
  bool reports_all = false, joins_errors = false;
  std::string separator;

  static void describe(OptionSet<Options>& set) {
    set.add("validations", &Options::validations).tag("validator_field").doc("Each has the rules for one field.");
    set.add("validate_all", &Options::reports_all).doc("An error row for each broken rule, not just the first.");
    set.add("concat_errors", &Options::joins_errors).doc("One error row tells of all a row's errors.");
    set.add("concat_separator", &Options::separator).doc("Text between them.");
  }
};

// The type in which a value is compared with a constant.
Type common_type(Type value, Type other) { return value == Type::Integer && other == Type::Number ? other : value; }

// Turns a validation into checks, in Kettle's order. The numbers are those of its error codes.
class Checks {
 public:
  Checks(const Validation& rule, const Fields& fields, const StepContext& step, std::vector<Expr>& checks)
      : rule_(rule),
        fields_(fields),
        step_(step),
        checks_(checks),
        subject_(require(fields, rule.field)),
        is_null_(fn::is_null(subject_.value, step.settings().empty_is_null)),
        has_value_(fn::is_false(is_null_)) {}

  void add_all(const Expr& is_listed) {
    const Type type = subject_.field.type;
    if (!rule_.allows_null) add(1, is_null_, "is not allowed");
    if (rule_.only_null) add(15, has_value_, "is not null");
    if (rule_.checks_type && rule_.type != no_type && rule_.type != type) {
      add(4, fn::boolean(true), fmt::format("has the type {}, not {}", type_name(type), type_name(rule_.type)));
    }
    add_length(3, rule_.shortest, fn::Relation::Less, "is shorter than ");
    add_length(2, rule_.longest, fn::Relation::Greater, "is longer than ");
    add_bound(5, rule_.least, fn::Relation::Less, "is below the minimum ");
    add_bound(6, rule_.most, fn::Relation::Greater, "is above the maximum ");
    if (is_listed) add_for_values(7, fn::is_false(is_listed), "is not among the allowed values");
    if (rule_.only_digits && !is_numeric(type)) {
      const auto has_other = [](std::string_view all) {
        return all.find_first_not_of("0123456789") != std::string_view::npos;
      };
      add_for_values(8, lift("has_non_digit", Purity::Total, has_other, text()), "is not all digits");
    }
    add_text(9, rule_.start, fn::starts_with, true, "does not start with ");
    add_text(10, rule_.end, fn::ends_with, true, "does not end with ");
    add_text(11, rule_.bad_start, fn::starts_with, false, "starts with ");
    add_text(12, rule_.bad_end, fn::ends_with, false, "ends with ");
    add_text(13, rule_.pattern, fn::matches, true, "does not match ");
    add_text(14, rule_.bad_pattern, fn::matches, false, "matches ");
  }

 private:
  const Expr& text() {
    const bool is_string = subject_.field.type == Type::String;
    if (!text_)
      text_ = is_string ? trim(subject_.value, subject_.field.format.trim) : fields_.as(Type::String, subject_);
    return text_;
  }

  void add_length(int number, const std::string& limit, fn::Relation wrong, const std::string& complaint) {
    const std::optional<int64_t> length = limit.empty() ? -1 : parse_integer(trimmed(limit));
    if (!length) throw invalid("the length {} is not a whole number", shown(limit));
    if (*length >= 0)
      add_for_values(number, fn::compare(wrong, fn::length(text()), fn::integer(*length)), complaint + limit);
  }

  void add_bound(int number, const std::string& limit, fn::Relation wrong, const std::string& complaint) {
    if (limit.empty()) return;
    const Operand bound{rule_.constants(), constant(literal_value(rule_.constants(), limit, step_.settings()))};
    const Type type = common_type(subject_.field.type, bound.field.type);
    const Expr value = constant(evaluate_constant(fields_.as(type, bound)));
    add_for_values(
        number,
        fn::compare_as_sorted(wrong, fields_.as(type, subject_), value, subject_.field.ordering, step_.settings()),
        complaint + limit);
  }

  void add_text(int number, const std::string& other, Expr (*test)(const Expr&, const Expr&), bool must_hold,
                const std::string& complaint) {
    if (other.empty()) return;
    const Expr holds = test(text(), constant_text_of(other));
    add_for_values(number, must_hold ? fn::is_false(holds) : holds, complaint + shown(other));
  }

  void add_for_values(int number, const Expr& is_broken, const std::string& complaint) {
    add(number, fn::both(has_value_, is_broken), complaint);
  }

  void add(int number, const Expr& is_broken, const std::string& complaint) {
    const RowError blank{0, rule_.description, rule_.field.text,
                         rule_.code.empty() ? fmt::format("KVD{:03}", number) : rule_.code};
    const std::string place = step_.has_error_hop() ? fmt::format("field \"{}\": ", blank.field) : "";
    const auto kernel = [=](std::span<const Column> arguments, size_t rows, RowErrors& errors) {
      for (const RowIndex row : rows_where(arguments[0], rows)) {
        RowError& error = errors.all().emplace_back(blank);
        error.row = row;
        if (!error.message.empty()) continue;
        const std::string value = arguments[1].is_null(row) ? "null" : shown(plain_text(arguments[1], row));
        error.message = fmt::format("{}{} {}", place, value, complaint);
      }
      return arguments[0];
    };
    checks_.push_back(call("validate", Type::Boolean, Purity::Partial, {is_broken, subject_.value}, kernel));
  }

  const Validation& rule_;
  const Fields& fields_;
  const StepContext& step_;
  std::vector<Expr>& checks_;
  Operand subject_;
  Expr is_null_, has_value_, text_;
};

Stream listed_values(const Validation& rule, StepContext& step) {
  const Field field = rule.constants();
  std::vector<ColumnPart> values;
  values.reserve(rule.allowed.size());
  for (const std::string& text : rule.allowed) values.push_back({literal_value(field, text, step.settings()), 1});
  return fixed_rows(step, Schema({field}), {values.size(), {concatenate(field.type, values)}});
}

// Adds the table's fields, and then whether the table has the row's value.
Stream look_up(const Validation& rule, const Stream& rows, const Stream& table, StepContext& step) {
  const Fields own = step.fields(rows), other = step.fields(table);
  const Operand subject = require(own, rule.field);
  const Operand allowed = rule.has_source ? require(other, rule.source_field) : other[0];
  const Type type = common_type(subject.field.type, allowed.field.type);
  const Ordering& ordering = subject.field.ordering;
  return lookup_join(step, {rows, {{own.as(type, subject), ordering}}}, {table, {{other.as(type, allowed), ordering}}},
                     Duplicates::FirstWins);
}

void bind(const Options& options, StepContext& step) {
  std::map<std::string, Stream> sources;
  for (const Validation& rule : options.validations) {
    const std::string name = fold_case(rule.source_step.text);
    if (rule.has_source && !sources.contains(name)) sources.emplace(name, step.input_from(rule.source_step));
  }
  Stream rows = step.input();
  std::vector<Expr> is_listed;
  for (const Validation& rule : options.validations) {
    is_listed.emplace_back();
    if (!rule.has_list()) continue;
    rows = look_up(rule, rows,
                   rule.has_source ? sources.at(fold_case(rule.source_step.text)) : listed_values(rule, step), step);
    is_listed.back() = column_at(rows.schema, rows.schema.size() - 1);
  }
  const Fields fields = step.fields();
  std::vector<Expr> checks;
  for (size_t i = 0; i < is_listed.size(); ++i) {
    const Validation& rule = options.validations[i];
    at_place(rule.field.place, [&] { Checks(rule, fields, step, checks).add_all(is_listed[i]); });
  }
  step.reject_as({.first_error_only = !options.reports_all,
                  .row_for_each_error = !options.joins_errors,
                  .separator = options.separator});
  step.emit(check_rows(step, rows, std::move(checks), fields.size()));
}

const Step registration =
    define_step("Validator", bind).stateless().rejects("").doc("Fails the rows that break rules.");

}  // namespace
}  // namespace samovar::kettle
