#include "kettle/database_step.hpp"
#include "kettle/new_field.hpp"
#include "kettle/step.hpp"
#include "operators/counter.hpp"
#include "operators/database/script.hpp"

namespace samovar::kettle {
namespace {

struct Options : ConnectionOptions {
  std::string name, counter, schema, sequence;
  bool uses_counter = false, uses_database = false;
  std::string start = "1", increment = "1", maximum = "999999999";
  static void describe(OptionSet<Options>& set) {
    set.add("name", &Options::name).tag("valuename").required().doc("Name of the new field.");
    set.add("use_counter", &Options::uses_counter).doc("Takes the values from a counter.");
    set.add("counter", &Options::counter)
        .tag("counter_name")
        .variables()
        .doc(
            "Name of the counter, by default that of the field. Steps and copies that share one take their values one "
            "after another.");
    set.add("start", &Options::start).tag("start_at").variables().doc("First value.");
    set.add("increment", &Options::increment).tag("increment_by").variables().doc("Difference between two values.");
    set.add("maximum", &Options::maximum)
        .tag("max_value")
        .variables()
        .doc("Past this value, the counter starts again.");
    set.add("use_database", &Options::uses_database).doc("Takes the values from a database's sequence.");
    set.add("connection", &Options::connection).doc("Name of the database connection.");
    set.add("schema", &Options::schema).variables().doc("Schema of the sequence.");
    set.add("sequence", &Options::sequence).tag("seqname").variables().doc("Name of the sequence.");
  }
};

int64_t whole_number(const std::string& text, const char* option) {
  return at_place({.option = option}, [&] {
    require_no_variables(text);
    if (const auto number = parse_integer(trimmed(text))) return *number;
    throw invalid("{} is not a whole number", shown(text));
  });
}

void bind(const Options& options, StepContext& step) {
  const Field field = new_field(options.name, Type::Integer, step.settings());
  if (options.uses_database && !options.uses_counter) {
    require_no_variables(options.schema + options.sequence);
    return step.emit(
        number_from_sequence(step, database_step(step, options), {options.schema, options.sequence}, field));
  }
  if (!options.uses_counter) throw invalid("it must use a counter or a database");
  const Counter counter{.scope = &step.transformation(),
                        .name = options.counter.empty() ? options.name : options.counter,
                        .start = whole_number(options.start, "start"),
                        .increment = whole_number(options.increment, "increment"),
                        .limit = whole_number(options.maximum, "maximum")};
  step.emit(count_rows(step, step.whole_plan(), step.input(), field, counter));
}

const Step registration = define_step("Sequence", bind).doc("Adds a field that numbers the rows.");

}  // namespace
}  // namespace samovar::kettle
