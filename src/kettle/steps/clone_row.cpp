#include "expr/functions/logic.hpp"
#include "expr/lift.hpp"
#include "kettle/new_field.hpp"
#include "kettle/step.hpp"
#include "operators/expand.hpp"
#include "operators/project.hpp"

namespace samovar::kettle {
namespace {

struct Options {
  int clones = 0;
  bool counts_from_field = false, adds_flag = false, adds_number = false;
  InputField count_field;
  std::string flag_field, number_field;

  static void describe(OptionSet<Options>& set) {
    set.add("nrclones", &Options::clones).variables().doc("How many clones follow each row.");
    set.add("nrcloneinfield", &Options::counts_from_field).doc("Takes that number from a field.");
    set.add("nrclonefield", &Options::count_field).doc("That field. A null is an error.");
    set.add("addcloneflag", &Options::adds_flag).doc("Adds a field that is true in the clones.");
    set.add("cloneflagfield", &Options::flag_field).variables().doc("Its name.");
    set.add("addclonenum", &Options::adds_number).doc("Adds a field that numbers the clones. The original has 0.");
    set.add("clonenumfield", &Options::number_field).variables().doc("Its name.");
  }
};

Expr clones_of(const Options& options, const Fields& input) {
  if (!options.counts_from_field) return fn::integer(options.clones);
  const Operand count = require(input, options.count_field);
  return for_field(count.field.name, fn::not_null(input.as(Type::Integer, count), "the number of clones is null"));
}

void bind(const Options& options, StepContext& step) {
  if (options.adds_flag && options.flag_field.empty()) throw invalid("its clone flag field has no name");
  if (options.adds_number && options.number_field.empty()) throw invalid("its clone number field has no name");
  const auto with_original = [](int64_t clones) { return std::clamp<int64_t>(clones, 0, INT64_MAX - 1) + 1; };
  const Stream rows = repeat_rows(step, step.input(),
                                  lift("one_more", Purity::Total, with_original, clones_of(options, step.fields())));
  Fields fields = step.fields(rows);
  const Operand number = fields[fields.size() - 1];
  fields.keep_first(fields.size() - 1);
  if (options.adds_flag) fields.append({options.flag_field, Type::Boolean}, fields.as(Type::Boolean, number));
  if (options.adds_number) fields.append(new_field(options.number_field, Type::Integer, step.settings()), number.value);
  step.emit(project(step, rows, fields));
}

const Step registration = define_step("CloneRow", bind).stateless().doc("Follows each row by copies of it.");

}  // namespace
}  // namespace samovar::kettle
