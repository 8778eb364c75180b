#include "kettle/entry.hpp"

namespace samovar::kettle {
namespace {

struct Options {
  std::string title, message;

  static void describe(OptionSet<Options>& set) {
    set.add("titremessage", &Options::title).variables().doc("Title.");
    set.add("bodymessage", &Options::message).variables().doc("The message.");
  }
};

bool run(const Options& options, EntryContext& entry) {
  entry.log(LogLevel::Detailed, fmt::format("{}: {}", options.title, options.message));
  return true;
}

const Entry registration = define_entry("MSGBOX_INFO", run)
                               .keeps_errors()
                               .only_reports()
                               .doc("Is true. There is no screen, so the message is logged at the level Detailed.");

}  // namespace
}  // namespace samovar::kettle
