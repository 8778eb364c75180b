#include <filesystem>

#include "connect/unpack.hpp"
#include "data/masks/field_masks.hpp"
#include "kettle/archive_entry.hpp"

namespace samovar::kettle {
namespace {

enum class IfThere { Skip, Overwrite, UniqueName, Fail, Differs, Equals, Larger, NoSmaller, Smaller, NoLarger };

struct Options {
  FilePath source, target;
  std::string source_pattern, pattern, excluded;
  IfThere if_there = IfThere::Skip;
  bool from_rows = false, has_own_folder = false, creates_folder = false, adds_result = false;
  bool stamps_own_time = false, keeps_time = false;
  StampOptions stamp;
  Disposal disposal;
  SuccessRule rule;

  static void describe(OptionSet<Options>& set) {
    using enum IfThere;
    set.add("zipfilename", &Options::source).doc("A zip file, or a folder of them.");
    set.add("wildcardSource", &Options::source_pattern)
        .variables()
        .doc("Regular expression for the whole paths of a folder's zip files.");
    set.add("isfromprevious", &Options::from_rows).doc("Takes those two from each result row.");
    set.add("targetdirectory", &Options::target).required().doc("The folder to unpack into.");
    set.add("createfolder", &Options::creates_folder).doc("Creates it.");
    set.add("rootzip", &Options::has_own_folder).doc("Unpacks into a subfolder named after the zip file.");
    set.add("wildcard", &Options::pattern)
        .variables()
        .doc("Regular expression for a member, as `zip:file:///a.zip!/name`.");
    set.add("wildcardexclude", &Options::excluded).variables().doc("Regular expression for those to leave out.");
    set.add("iffileexists", &Options::if_there,
            {{"SKIP", Skip},
             {"OVERWRITE", Overwrite},
             {"UNIQ", UniqueName},
             {"FAIL", Fail},
             {"OVERWRITE_DIFF_SIZE", Differs},
             {"OVERWRITE_EQUAL_SIZE", Equals},
             {"OVERWRITE_ZIP_BIG", Larger},
             {"OVERWRITE_ZIP_BIG_EQUAL", NoSmaller},
             {"OVERWRITE_ZIP_BIG_SMALL", Smaller},
             {"OVERWRITE_ZIP_BIG_SMALL_EQUAL", NoLarger}})
        .lenient()
        .doc("What to do if a file exists.");
    set.add("addfiletoresult", &Options::adds_result).doc("Adds the new files to the result.");
    set.add("stamp", &Options::stamp).tag(".");
    set.add("addOriginalTimestamp", &Options::stamps_own_time).doc("The date in a name is the member's, not now.");
    set.add("setOriginalModificationDate", &Options::keeps_time).doc("A file gets the member's time.");
    set.add("disposal", &Options::disposal).tag(".");
    set.add("rule", &Options::rule).tag(".");
  }
};

// Null if the member is to be skipped.
std::optional<std::string> place_for(const std::string& path, int64_t size, IfThere if_there, EntryContext& entry) {
  using enum IfThere;
  const FileFacts old = facts_of(entry.files(), path);
  if (!old.exists || if_there == Overwrite) return path;
  if (if_there == Fail) throw invalid("\"{}\" already exists", path);
  if (if_there == UniqueName) return stamped(unique_stamp(""), path, entry);
  const bool replaces = size == old.size
                            ? if_there == Equals || if_there == NoSmaller || if_there == NoLarger
                            : if_there == Differs || (size > old.size ? if_there == Larger || if_there == NoSmaller
                                                                      : if_there == Smaller || if_there == NoLarger);
  return replaces ? std::optional(path) : std::nullopt;
}

std::string path_inside(const std::string& folder, const std::string& member) {
  const auto relative = std::filesystem::path(replace_all(member, "\\", "/")).relative_path().lexically_normal();
  if (!relative.empty() && *relative.begin() == "..")
    throw invalid("the member {} would be outside the target folder", shown(member));
  return std::filesystem::path(folder) / relative;
}

void unzip(const std::string& archive, const Options& options, EntryContext& entry) {
  std::string folder = entry.path(options.target);
  if (options.has_own_folder) folder = path_inside(folder, std::filesystem::path(archive).stem());
  const TimeZone zone = zone_of({}, entry.settings());
  const NamePattern wanted(options.pattern), unwanted(options.excluded);
  std::map<std::string, ZipItem> members;
  for (const ZipItem& item : zip_items(entry.files(), archive)) {
    path_inside(folder, item.name);
    members[item.name] = item;
  }
  for (const auto& [name, item] : members) {
    if (name.ends_with('/') && !name.starts_with("__MACOSX/")) create_folder(entry.files(), path_inside(folder, name));
  }
  unpack(entry.files(), archive, Packing::Zip, [&](const std::string& name, ByteSource& bytes) {
    const std::string address = fmt::format("zip:{}!/{}", file_uri(archive), name);
    if (!wanted.accepts(address) || unwanted.excludes(address)) return true;
    const Date time = zone.from_wall(members.at(name).wall_time);
    const std::string usual =
        stamped(options.stamp, path_inside(folder, name), entry, options.stamps_own_time ? time : current_time());
    const std::optional<std::string> path = place_for(usual, members.at(name).size, options.if_there, entry);
    if (!path) return true;
    write_file(entry.files(), *path, [&](ByteSink& out) { copy_bytes(bytes, out, entry); });
    if (options.keeps_time) set_modified(*path, time.millis);
    if (options.adds_result) entry.add_file(*path);
    return true;
  });
  options.disposal.apply(archive, entry);
}

bool run(const Options& options, EntryContext& entry) {
  const auto sources = options.from_rows
                           ? row_values(entry, 2)
                           : std::vector<std::vector<std::string>>{{options.source.text, options.source_pattern}};
  if (sources.empty() || sources.front().front().empty()) throw invalid("it has no zip file to unpack");
  prepare_folder(entry.path(options.target), options.creates_folder, entry);
  options.disposal.prepare(entry);
  Tally tally(options.rule, entry);
  for (const std::vector<std::string>& source : sources) {
    const std::string path = entry.path(source[0]);
    const NamePattern pattern(entry.files().is_folder(path) ? source[1] : "");
    tally.attempt([&] {
      if (!entry.files().exists(path)) throw environment("\"{}\" does not exist", path);
    });
    for (const std::string& archive : matching_files(path, "", false, entry)) {
      if (pattern.accepts(archive) && tally.attempt([&] { unzip(archive, options, entry); })) ++tally.done;
    }
  }
  entry.result.lines.written = tally.done;
  return tally.is_success();
}

const Entry registration =
    define_entry("UNZIP", run).doc("Unpacks zip files. One that had a fault is never deleted or moved.");

}  // namespace
}  // namespace samovar::kettle
