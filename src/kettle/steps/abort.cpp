#include "kettle/step.hpp"
#include "kettle/stopped_input.hpp"
#include "operators/watch.hpp"

namespace samovar::kettle {
namespace {

enum class Ending { Stop, Fail, Drain };

struct Options {
  int64_t threshold = 0;
  std::string message;
  bool logs_rows = false;
  Ending ending = Ending::Fail;
  static void describe(OptionSet<Options>& set) {
    const Choices<Ending> endings = {{"ABORT", Ending::Stop},
                                     {"ABORT_WITH_ERROR", Ending::Fail},
                                     {"SAFE_STOP", Ending::Drain},
                                     {"Y", Ending::Fail},
                                     {"N", Ending::Stop}};
    set.add("threshold", &Options::threshold)
        .tag("row_threshold")
        .variables()
        .doc("How many rows may pass. The next one ends the run.");
    set.add("message", &Options::message).variables().doc("Text to log then.");
    set.add("log_rows", &Options::logs_rows).tag("always_log_rows").doc("Also logs the rows that pass.");
    set.add("ending", &Options::ending, endings)
        .tag("abort_option")
        .tag("abort_with_error")
        .doc("Ends the run with success, with an error, or with success once the rows on their way have passed.");
  }
};

void bind(const Options& options, StepContext& step) {
  const Fields fields = step.fields();
  Log& log = step.run().log;
  const uint64_t threshold = std::max<int64_t>(options.threshold, 0);
  const LogLevel level = options.logs_rows ? LogLevel::Minimal : LogLevel::Rowlevel;
  Watcher watcher{.description = fmt::format("abort after {} rows", threshold),
                  .skipped_rows = log.shows(level) ? 0 : threshold,
                  .drains = options.ending == Ending::Drain};
  for (size_t i = 0; i < fields.size(); ++i) watcher.texts.push_back(fields.as(Type::String, fields[i]));
  watcher.look = [=, &log, &run = step.transformation(), name = step.name()](uint64_t number, Watcher::Texts texts) {
    std::string row;
    for (const auto& text : texts) row += fmt::format("{}[{}]", row.empty() ? "" : ", ", text.value_or("null"));
    if (number <= threshold) {
      log.write(level, name, fmt::format("Row nr {} : {}", number, row));
      return Watcher::Next::Continue;
    }
    log.write(LogLevel::Error, name, fmt::format("Row nr {} causing abort : {}", number, row));
    const std::string message =
        options.message.empty() ? fmt::format("Aborting after having seen {} rows.", number) : options.message;
    if (options.ending == Ending::Fail) throw invalid("{}", message);
    log.write(LogLevel::Error, name, message);
    if (options.ending == Ending::Drain) note_stopped_input(run);
    return Watcher::Next::StopSources;
  };
  step.emit(watch(step, step.input(), std::move(watcher)));
}

const Step registration = define_step("Abort", bind).doc("Ends the run when too many rows reach it.");

}  // namespace
}  // namespace samovar::kettle
