#include <set>

#include "kettle/entry_files.hpp"
#include "kettle/name_stamp.hpp"

namespace samovar::kettle {
namespace {

struct AddOptions {
  FileLines files;
  bool clears_first = false;

  static void describe(OptionSet<AddOptions>& set) {
    set.add("files", &AddOptions::files).tag(".");
    set.add("delete_all_before", &AddOptions::clears_first).doc("Empties the result's files first.");
  }
};

struct Filter {
  bool is_on = false;
  std::string wanted, unwanted;

  static void describe(OptionSet<Filter>& set) {
    set.add("specify_wildcard", &Filter::is_on).doc("Takes only some of the result's files.");
    set.add("wildcard", &Filter::wanted).variables().doc("Regular expression for their names.");
    set.add("wildcardexclude", &Filter::unwanted).variables().doc("Regular expression for those to leave.");
  }

  std::function<bool(const ResultFile&)> compile() const {
    return [accepted = NamePattern(is_on ? wanted : ""),
            excluded = NamePattern(is_on ? unwanted : "")](const ResultFile& file) {
      return accepted.accepts(base_name(file.path)) && !excluded.excludes(base_name(file.path));
    };
  }
};

enum class Action { Copy, Move, Delete };

struct ProcessOptions {
  Action action = Action::Copy;
  FilePath folder;
  bool creates_folder = false, overwrites = false, drops_source = false, adds_destination = false;
  Filter filter;
  StampOptions stamp;
  SuccessRule rule;

  static void describe(OptionSet<ProcessOptions>& set) {
    using T = ProcessOptions;
    set.add("action", &T::action, {{"copy", Action::Copy}, {"move", Action::Move}, {"delete", Action::Delete}})
        .doc("What to do with each file.");
    set.add("destination_folder", &T::folder).doc("Where they go.");
    set.add("CreateDestinationFolder", &T::creates_folder).doc("Creates that folder.");
    set.add("OverwriteFile", &T::overwrites).doc("Replaces files that exist. Otherwise they are skipped.");
    set.add("RemovedSourceFilename", &T::drops_source).doc("Takes the old names out of the result.");
    set.add("AddDestinationFilename", &T::adds_destination).doc("Adds the new names to the result.");
    set.add("filter", &T::filter).tag(".");
    set.add("stamp", &T::stamp).tag(".");
    set.add("rule", &T::rule).tag(".");
  }
};

bool add(const AddOptions& options, EntryContext& entry) {
  if (options.clears_first) entry.result.files.clear();
  for (const FileLine& line : options.files.lines(entry)) {
    const std::string path = entry.path(line.path);
    if (!entry.files().exists(path)) entry.log(LogLevel::Basic, fmt::format("\"{}\" does not exist", path));
    for (const std::string& file : matching_files(path, line.pattern, options.files.with_subfolders, entry))
      entry.add_file(file);
  }
  return true;
}

bool forget(const Filter& filter, EntryContext& entry) {
  std::erase_if(entry.result.files, filter.compile());
  return true;
}

// Whether the old name leaves the result.
bool process_one(const std::string& path, const ProcessOptions& options, EntryContext& entry) {
  if (!entry.files().exists(path)) throw environment("\"{}\" does not exist", path);
  if (options.action == Action::Delete) {
    remove_file(entry.files(), path);
    return true;
  }
  const std::string to =
      options.stamp.applied_to(entry.path(entry.path(options.folder) + "/" + base_name(path)), entry.settings());
  if (!options.overwrites && entry.files().exists(to)) return false;
  options.action == Action::Copy ? copy_file(entry.files(), path, to) : move_file(entry.files(), path, to);
  if (options.adds_destination) entry.add_file(to);
  return options.drops_source;
}

bool process(const ProcessOptions& options, EntryContext& entry) {
  if (options.action != Action::Delete) prepare_folder(entry.path(options.folder), options.creates_folder, entry);
  Tally tally(options.rule, entry);
  const auto is_taken = options.filter.compile();
  std::set<std::string> dropped;
  for (const ResultFile& file : entry.result.files) {
    if (!is_taken(file)) continue;
    tally.done += tally.attempt([&] {
      if (process_one(file.path, options, entry)) dropped.insert(file.path);
    });
  }
  std::erase_if(entry.result.files, [&](const ResultFile& file) { return dropped.contains(file.path); });
  entry.result.lines.written = tally.done;
  return tally.is_success();
}

const Entry adding = define_entry("ADD_RESULT_FILENAMES", add).doc("Adds files to the result.");
const Entry forgetting =
    define_entry("DELETE_RESULT_FILENAMES", forget).doc("Takes names out of the result. The files stay.");
const Entry processing =
    define_entry("COPY_MOVE_RESULT_FILENAMES", process).doc("Copies, moves or deletes the result's files.");

}  // namespace
}  // namespace samovar::kettle
