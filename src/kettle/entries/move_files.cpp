#include "kettle/entry_files.hpp"
#include "kettle/name_stamp.hpp"

namespace samovar::kettle {
namespace {

enum class IfThere { Skip, Overwrite, UniqueName, DeleteSource, MoveAside, Fail };

const Choices<IfThere> if_there_names = {{"do_nothing", IfThere::Skip},        {"overwrite_file", IfThere::Overwrite},
                                         {"unique_name", IfThere::UniqueName}, {"delete_file", IfThere::DeleteSource},
                                         {"move_file", IfThere::MoveAside},    {"fail", IfThere::Fail}};

struct AsideOptions : StampOptions {
  FilePath folder;
  bool creates_folder = false;
  IfThere if_there = IfThere::Skip;

  static void describe(OptionSet<AsideOptions>& set) {
    using T = AsideOptions;
    set.add("destinationFolder", &T::folder).doc("The other folder of `move_file`.");
    set.add("create_move_to_folder", &T::creates_folder).doc("Creates it.");
    set.add("ifmovedfileexists", &T::if_there, if_there_names).doc("What to do if the file exists there too.");
    set.add("add_moved_date", &T::date).doc("As `add_date`, for that folder.");
    set.add("add_moved_time", &T::time).doc("As `add_time`, for that folder.");
    set.add("SpecifyMoveFormat", &T::uses_mask).doc("As `SpecifyFormat`, for that folder.");
    set.add("moved_date_time_format", &T::mask).doc("As `date_time_format`, for that folder.");
    set.add("AddMovedDateBeforeExtension", &T::before_extension).doc("As `AddDateBeforeExtension`, for that folder.");
  }
};

struct Options {
  Transfers transfers;
  bool with_empty_folders = false, flattens = false, simulates = false;
  IfThere if_there = IfThere::Skip;
  StampOptions stamp;
  AsideOptions aside;
  SuccessRule rule;

  static void describe(OptionSet<Options>& set) {
    set.add("transfers", &Options::transfers).tag(".");
    set.add("move_empty_folders", &Options::with_empty_folders)
        .doc("Moves the subfolders too, if there is no pattern.");
    set.add("DoNotKeepFolderStructure", &Options::flattens)
        .doc("Puts the files of subfolders straight into the destination.");
    set.add("simulate", &Options::simulates).doc("Moves and deletes nothing.");
    set.add("iffileexists", &Options::if_there, if_there_names).doc("What to do if the destination exists.");
    set.add("stamp", &Options::stamp).tag(".");
    set.add("aside", &Options::aside).tag(".");
    set.add("rule", &Options::rule).tag(".");
  }
};

class Mover {
 public:
  Mover(const Options& options, EntryContext& entry) : options_(options), entry_(entry), tally_(options.rule, entry) {}

  bool run() {
    if (options_.if_there == IfThere::MoveAside) {
      prepare_folder(entry_.path(options_.aside.folder), options_.aside.creates_folder, entry_);
    }
    for (const TransferLine& line : options_.transfers.lines(entry_)) {
      tally_.attempt([&] {
        for (const Transfers::Pair& pair : options_.transfers.pairs(line, options_.with_empty_folders, entry_)) {
          tally_.attempt([&] { move_pair(pair, line); });
        }
      });
    }
    entry_.result.lines.written = tally_.done;
    return tally_.is_success();
  }

 private:
  void move_pair(const Transfers::Pair& pair, const TransferLine& line) {
    const bool flattens = options_.flattens && !options_.transfers.to_file;
    const std::string to = flattens ? entry_.path(line.destination) + "/" + base_name(pair.to) : pair.to;
    if (!pair.is_folder)
      return move(pair.from, options_.stamp.applied_to(to, entry_.settings()), options_.if_there, false);
    // Its files have gone ahead, unless they were skipped.
    if (options_.simulates || !entry_.files().list(pair.from).empty()) return;
    create_folder(entry_.files(), to);
    remove_file(entry_.files(), pair.from);
  }

  std::string unique_name(const std::string& path, bool is_aside) const {
    const StampOptions stamp{.uses_mask = true,
                             .before_extension = !is_aside && options_.aside.before_extension,
                             .mask = is_aside ? "_ddMMyyyy_HHmmssSSS" : "ddMMyyyy_HHmmssSSS"};
    while (true) {
      std::string name = stamp.applied_to(path, entry_.settings());
      if (!entry_.files().exists(name)) return name;
    }
  }

  void move(const std::string& from, const std::string& to, IfThere if_there, bool is_aside) {
    const IfThere action = entry_.files().exists(to) ? if_there : IfThere::Overwrite;
    if (action == IfThere::Skip || from == to) return;
    if (action == IfThere::Fail) throw invalid("cannot move \"{}\": \"{}\" exists already", from, to);
    if (action == IfThere::MoveAside) {
      if (is_aside) return;
      const std::string aside = entry_.path(options_.aside.folder) + "/" + base_name(to);
      return move(from, options_.aside.applied_to(aside, entry_.settings()), options_.aside.if_there, true);
    }
    ++tally_.done;
    if (action == IfThere::DeleteSource) {
      if (!options_.simulates) remove_file(entry_.files(), from);
      return;
    }
    const std::string target = action == IfThere::UniqueName ? unique_name(to, is_aside) : to;
    if (!options_.simulates) move_file(entry_.files(), from, target);
    // Under these two settings Kettle adds no file at all.
    const bool adds = options_.if_there != IfThere::Skip && options_.if_there != IfThere::Fail;
    if (options_.transfers.adds_result && adds) entry_.add_file(target);
  }

  const Options& options_;
  EntryContext& entry_;
  Tally tally_;
};

bool run(const Options& options, EntryContext& entry) { return Mover(options, entry).run(); }

const Entry registration = define_entry("MOVE_FILES", run).doc("Moves or renames files.");

}  // namespace
}  // namespace samovar::kettle
