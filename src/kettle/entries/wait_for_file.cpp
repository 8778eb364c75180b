#include <utility>

#include "kettle/entry_files.hpp"

namespace samovar::kettle {
namespace {

struct Options {
  FilePath file;
  int timeout = 0, cycle = 60;
  bool true_on_timeout = false, awaits_size = false, adds_result = false;

  static void describe(OptionSet<Options>& set) {
    set.add("filename", &Options::file).required().doc("The file.");
    set.add("maximum_timeout", &Options::timeout).variables().doc("Seconds to wait. 0 is for ever.");
    set.add("check_cycle_time", &Options::cycle).variables().doc("Seconds between looks.");
    set.add("success_on_timeout", &Options::true_on_timeout).doc("Is true also when the time is up.");
    set.add("file_size_check", &Options::awaits_size).doc("Then waits until its size stays the same for one cycle.");
    set.add("add_filename_result", &Options::adds_result).doc("Adds it to the result.");
  }
};

bool run(const Options& options, EntryContext& entry) {
  const std::string path = entry.path(options.file);
  const std::chrono::seconds cycle(options.cycle < 1 ? Options().cycle : options.cycle);
  if (!entry.wait_until([&] { return entry.files().exists(path); }, cycle, std::chrono::seconds(options.timeout))) {
    entry.log(LogLevel::Basic, fmt::format("\"{}\" did not appear in {} seconds", path, options.timeout));
    return options.true_on_timeout;
  }
  int64_t size = -1;
  const auto is_steady = [&] {
    const int64_t before = std::exchange(size, facts_of(entry.files(), path).size);
    return before == size;
  };
  if (options.awaits_size) entry.wait_until(is_steady, cycle, {});
  if (options.adds_result && !entry.files().is_folder(path)) entry.add_file(path);
  return true;
}

const Entry registration = define_entry("WAIT_FOR_FILE", run).doc("Waits for a file to appear.");

}  // namespace
}  // namespace samovar::kettle
