#include "data/java_double.hpp"
#include "data/value_text.hpp"
#include "kettle/document_run.hpp"
#include "kettle/step.hpp"

namespace samovar::kettle {
namespace {

struct Assignment {
  InputField field;
  std::string variable, fallback;
  Scope scope = Scope::Jvm;

  static void describe(OptionSet<Assignment>& set) {
    set.add("field_name", &Assignment::field).doc("Field that gives the value.");
    set.add("variable_name", &Assignment::variable).required().doc("Name of the variable.");
    set.add("variable_type", &Assignment::scope,
            {{"JVM", Scope::Jvm},
             {"PARENT_JOB", Scope::Job},
             {"GP_JOB", Scope::ParentJob},
             {"ROOT_JOB", Scope::RootJob}})
        .lenient()
        .doc("How far up it is set.");
    set.add("default_value", &Assignment::fallback).variables().doc("Its value when there is no row.");
  }
};

struct Options {
  std::vector<Assignment> assignments;
  bool uses_masks = false;

  static void describe(OptionSet<Options>& set) {
    set.add("assignments", &Options::assignments).tag("fields/field").doc("The variables to set.");
    set.add("use_formatting", &Options::uses_masks).doc("Writes numbers and dates by their fields' masks.");
  }
};

class SetVariables final : public Stage {
 public:
  SetVariables(DocumentRun& run, std::vector<Assignment> assignments, std::vector<Expr> values)
      : run_(run), assignments_(std::move(assignments)), values_(std::move(values)) {}

  std::string describe() const override { return "set variables"; }
  Effects effects() const override { return {.writes = true}; }

  void run(Ports& ports) override {
    const auto parcel = ports.read();
    if (!parcel) {
      ports.throw_if_cancelled();
      for (const Assignment& assignment : assignments_) {
        if (!assignment.fallback.empty()) set(assignment, assignment.fallback);
      }
      return;
    }
    const Batch row = parcel->slice(0, 1);
    for (size_t i = 0; i < assignments_.size(); ++i) set(assignments_[i], text_of(values_[i], row));
    ports.emit(row);
    if (parcel->rows > 1 || ports.read())
      throw invalid("it got more than one row, and can set variables from only one");
  }

 private:
  static std::string text_of(const Expr& value, const Batch& row) {
    RowErrors errors;
    const Column column = Evaluation(row, errors)(value);
    if (!errors.empty()) throw invalid("field \"{}\": {}", errors.all()[0].field, errors.all()[0].message);
    if (column.is_null(0)) return {};
    return column.type() == Type::Number ? java_double_string(column.view<double>()[0]) : plain_text(column, 0);
  }

  void set(const Assignment& assignment, const std::string& value) const {
    if (run_.set_variable(assignment.variable, value, assignment.scope)) return;
    throw invalid("cannot set the variable {} in the {} job, as there is none", shown(assignment.variable),
                  assignment.scope == Scope::Job ? "parent" : "grandparent");
  }

  DocumentRun& run_;
  std::vector<Assignment> assignments_;
  std::vector<Expr> values_;
};

// Plain numbers stay numbers, to be written as Java does.
Expr value_of(Operand operand, bool uses_masks, const Fields& fields) {
  if (!uses_masks && (operand.field.type == Type::Integer || operand.field.type == Type::Number)) return operand.value;
  if (!uses_masks && operand.field.type == Type::Date) operand.field.format = {.mask = "yyyy/MM/dd HH:mm:ss.SSS"};
  return fields.as(Type::String, operand);
}

void bind(const Options& options, StepContext& step) {
  const Fields fields = step.fields();
  std::vector<Expr> values;
  for (const Assignment& assignment : options.assignments) {
    if (!step.input().has_no_rows)
      values.push_back(value_of(require(fields, assignment.field), options.uses_masks, fields));
  }
  step.emit(step.add_passing(
      std::make_unique<SetVariables>(step.transformation(), options.assignments, std::move(values)), step.input()));
}

const Step registration =
    define_step("SetVariable", bind)
        .doc("Sets variables in the calling jobs from its one row. Other steps of its transformation do not see them.");

}  // namespace
}  // namespace samovar::kettle
