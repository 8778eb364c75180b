#include <utility>

#include "kettle/operand_text.hpp"
#include "operators/watch.hpp"

namespace samovar::kettle {
namespace {

struct Options {
  LogLevel level = LogLevel::Basic;
  bool shows_names = false, is_limited = false;
  int64_t limit = 5;
  std::string message;
  std::vector<InputField> fields;
  static void describe(OptionSet<Options>& set) {
    using enum LogLevel;
    const Choices<LogLevel> levels = {{"log_level_nothing", Nothing},   {"log_level_error", Error},
                                      {"log_level_minimal", Minimal},   {"log_level_basic", Basic},
                                      {"log_level_detailed", Detailed}, {"log_level_debug", Debug},
                                      {"log_level_rowlevel", Rowlevel}};
    set.add("level", &Options::level, levels).tag("loglevel").lenient().doc("Level to log at.");
    set.add("show_names", &Options::shows_names).tag("displayHeader").doc("Writes each field's name before its value.");
    set.add("limit_rows", &Options::is_limited).tag("limitRows").doc("Logs only the first rows.");
    set.add("limit", &Options::limit).tag("limitRowsNumber").doc("How many; at least one.");
    set.add("message", &Options::message).tag("logmessage").variables().doc("Text to write above each row.");
    set.add("fields", &Options::fields).tag("fields/field/name").doc("Fields to log. None means all.");
  }
};

void bind(const Options& options, StepContext& step) {
  const Fields fields = step.fields();
  Watcher watcher{.description = "log rows"};
  std::vector<std::string> labels;
  for (const Operand& operand : listed_or_all(fields, options.fields)) {
    watcher.texts.push_back(fields.as(Type::String, operand));
    labels.push_back(options.shows_names ? operand.field.name + " = " : "");
  }
  watcher.look = [options, labels, &log = step.run().log, name = step.name()](uint64_t number, Watcher::Texts texts) {
    std::string entry = fmt::format("\n------------> Linenr {}------------------------------\n", number);
    if (!options.message.empty()) entry += options.message + "\n\n";
    for (size_t i = 0; i < texts.size(); ++i) entry.append(labels[i]).append(texts[i].value_or("null")) += '\n';
    log.write(options.level, name, entry + "\n====================");
    return options.is_limited && std::cmp_greater_equal(number, options.limit) ? Watcher::Next::StopLooking
                                                                               : Watcher::Next::Continue;
  };
  step.emit(step.run().log.shows(options.level) ? watch(step, step.input(), std::move(watcher)) : step.input());
}

const Step registration = define_step("WriteToLog", bind).doc("Writes rows to the log, and passes them on.");

}  // namespace
}  // namespace samovar::kettle
