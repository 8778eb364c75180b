#include "kettle/entry_log.hpp"

namespace samovar::kettle {
namespace {

struct Options {
  std::string subject, message;
  LogLevel level = LogLevel::Basic;

  static void describe(OptionSet<Options>& set) {
    set.add("logsubject", &Options::subject).variables().doc("Subject of the lines.");
    set.add("logmessage", &Options::message).variables().doc("The message.");
    set.add("loglevel", &Options::level, log_level_names()).lenient().doc("Its level.");
  }
};

bool run(const Options& options, EntryContext& entry) {
  const std::string& subject = options.subject.empty() ? entry.name() : options.subject;
  if (!options.message.empty()) entry.log().write(options.level, subject, options.message);
  return true;
}

const Entry registration = define_entry("WRITE_TO_LOG", run).keeps_errors().only_reports().doc("Logs a message.");

}  // namespace
}  // namespace samovar::kettle
