#include "kettle/keys.hpp"
#include "operators/neighbours.hpp"

namespace samovar::kettle {
namespace {

enum class Direction { Lead, Lag };

struct Function {
  std::string name;
  InputField subject;
  Direction direction = Direction::Lead;
  int distance = 0;

  static void describe(OptionSet<Function>& set) {
    set.add("aggregate", &Function::name).required().doc("The new field.");
    set.add("subject", &Function::subject).required().doc("The field whose value it takes.");
    set.add("type", &Function::direction, {{"LEAD", Direction::Lead}, {"LAG", Direction::Lag}})
        .doc("From a later or an earlier row.");
    set.add("valuefield", &Function::distance).required().doc("How many rows away. Outside the group gives null.");
  }
};

struct Options {
  std::vector<InputField> group;
  std::vector<Function> functions;

  static void describe(OptionSet<Options>& set) {
    set.add("group", &Options::group).tag("group/field/name").doc("Adjacent rows that agree in these form a group.");
    set.add("fields", &Options::functions).tag("fields/field").doc("The fields to add.");
  }
};

void bind(const Options& options, StepContext& step) {
  const Fields fields = step.fields();
  std::vector<Neighbour> wanted;
  wanted.reserve(options.functions.size());
  for (const auto& [name, subject, direction, distance] : options.functions) {
    wanted.push_back(
        {name, require(fields.schema(), subject), direction == Direction::Lead ? distance : -int64_t{distance}});
  }
  step.emit(append_neighbours(step, step.input(), require_key(fields, options.group), wanted));
}

const Step registration = define_step("AnalyticQuery", bind).doc("Adds values from earlier and later rows of a group.");

}  // namespace
}  // namespace samovar::kettle
