#include "expr/functions/compare.hpp"
#include "expr/functions/logic.hpp"
#include "kettle/new_field.hpp"
#include "kettle/step.hpp"
#include "operators/ancestors.hpp"
#include "operators/project.hpp"

namespace samovar::kettle {
namespace {

struct Options {
  InputField parent, child;
  std::string distance;
  bool root_is_zero = false;

  static void describe(OptionSet<Options>& set) {
    set.add("parent_id_field", &Options::parent).required().doc("Field with the parent's id. Null is no parent.");
    set.add("child_id_field", &Options::child).required().doc("Field with the row's own id. Its last row counts.");
    set.add("distance_field", &Options::distance).required().doc("New field for the number of levels between them.");
    set.add("is_root_zero", &Options::root_is_zero).doc("The Integer 0 is no parent either.");
  }
};

void bind(const Options& options, StepContext& step) {
  Fields fields = step.fields();
  auto [parent_field, parent] = require(fields, options.parent);
  const Operand child = require(fields, options.child);
  if (options.root_is_zero && parent_field.type == Type::Integer) {
    parent = fn::null_if(fn::compare(fn::Relation::Equal, parent, fn::integer(0)), parent);
  }
  Field child_field = child.field;
  child_field.type = parent_field.type;
  const Expr own = fields.as(parent_field.type, child);
  fields.keep_first(0);
  fields.append(parent_field, parent);
  fields.append(child_field, own);
  step.emit(ancestors(step, project(step, step.input(), fields), count_field(options.distance, step.settings())));
}

const Step registration =
    define_step("ClosureGenerator", bind).doc("Pairs each node of a tree with itself and with each of its ancestors.");

}  // namespace
}  // namespace samovar::kettle
