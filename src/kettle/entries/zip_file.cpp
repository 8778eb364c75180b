#include "connect/unpack.hpp"
#include "data/masks/field_masks.hpp"
#include "formats/archive/zip_writer.hpp"
#include "kettle/archive_entry.hpp"

namespace samovar::kettle {
namespace {

enum class IfThere { UniqueName, Append, Skip, Fail, Replace };

struct Request {
  FilePath source;
  std::string pattern, excluded;
  FilePath archive;
};

struct Options : Request {
  IfThere if_there = IfThere::Replace;
  bool from_rows = false, with_subfolders = false, creates_folder = false, adds_result = false;
  std::string depth;
  StampOptions stamp;
  Disposal disposal;

  static void describe(OptionSet<Options>& set) {
    using enum IfThere;
    set.add("zipfilename", &Options::archive).doc("The zip file.");
    set.add("sourcedirectory", &Options::source).doc("A file or folder.");
    set.add("wildcard", &Options::pattern).variables().doc("Regular expression for the names of a folder's files.");
    set.add("wildcardexclude", &Options::excluded).variables().doc("Regular expression for those to leave out.");
    set.add("include_subfolders", &Options::with_subfolders).doc("Takes the files of subfolders too.");
    set.add("isfromprevious", &Options::from_rows)
        .doc("Takes the source, both patterns and the zip file from each result row.");
    set.add("stored_source_path_depth", &Options::depth)
        .variables()
        .doc("How many parts of such a file's path to keep; 0 is all.");
    set.add("ifzipfileexists", &Options::if_there,
            {{"0", UniqueName}, {"1", Append}, {"2", Skip}, {"3", Fail}, {"-1", Replace}})
        .lenient()
        .doc("If it exists: takes a unique name, adds to it, does nothing, or fails.");
    set.add("createparentfolder", &Options::creates_folder).doc("Creates its folder, which happens in any case.");
    set.add("addfiletoresult", &Options::adds_result).doc("Adds it to the result's files.");
    set.add("stamp", &Options::stamp).tag(".");
    set.add("disposal", &Options::disposal).tag(".");
  }
};

std::string last_parts(const std::string& path, const std::string& depth_text) {
  const std::vector<std::string> parts = split(path.substr(1), "/");
  const int64_t depth = parse_integer(depth_text.substr(0, depth_text.find_first_not_of("0123456789"))).value_or(1);
  return join({depth == 0 || depth > std::ssize(parts) ? parts.begin() : parts.end() - depth, parts.end()}, "/");
}

std::vector<FolderItem> files_for(const Request& request, const Options& options, EntryContext& entry) {
  const std::string source = entry.path(request.source);
  if (!entry.files().is_folder(source))
    return {{source, options.from_rows ? last_parts(source, options.depth) : base_name(source), false}};
  const NamePattern wanted(request.pattern), unwanted(request.excluded);
  std::vector<FolderItem> items = folder_items(entry.files(), source, options.with_subfolders);
  std::erase_if(items, [](const FolderItem& item) { return item.is_folder; });
  const bool has_files = !items.empty();
  std::erase_if(items, [&](const FolderItem& item) {
    const std::string name = base_name(item.path);
    return !wanted.accepts(name) || unwanted.excludes(name) ||
           (options.with_subfolders && unwanted.excludes(item.path));
  });
  if (options.with_subfolders ? items.empty() : !has_files)
    throw environment("the folder \"{}\" has no file to zip", source);
  return items;
}

void write_archive(const std::string& path, const std::vector<FolderItem>& items, bool appends, ByteSink& out,
                   EntryContext& entry) {
  const TimeZone zone = zone_of({}, entry.settings());
  FileSystem& files = entry.files();
  std::map<std::string, uint32_t> old_times;
  for (const ZipItem& old : appends ? zip_items(files, path) : std::vector<ZipItem>())
    old_times[old.name] = dos_time(old.wall_time);
  for (const FolderItem& item : items) {
    if (old_times.contains(item.relative)) throw invalid("\"{}\" already has a member {}", path, shown(item.relative));
  }
  ZipWriter zip(out, {});
  if (appends) {
    unpack(files, path, Packing::Zip, [&](const std::string& name, ByteSource& bytes) {
      copy_bytes(bytes, zip.add({name, old_times[name]}), entry);
      return true;
    });
  }
  for (const FolderItem& item : items) {
    copy_bytes(*files.open(item.path),
               zip.add({item.relative, dos_time(zone.to_wall({facts_of(files, item.path).modified}))}), entry);
  }
  zip.finish();
}

void zip(const Request& request, const Options& options, EntryContext& entry) {
  if (request.source.empty() || request.archive.empty()) throw invalid("it needs a source and the name of a zip file");
  if (!entry.files().exists(entry.path(request.source)))
    throw environment("\"{}\" does not exist", entry.path(request.source));
  std::string path = entry.path(request.archive);
  const bool exists = entry.files().exists(path);
  if (exists && options.if_there == IfThere::Fail) throw invalid("\"{}\" already exists", path);
  if (!exists || options.if_there != IfThere::Skip) {
    std::vector<FolderItem> items = files_for(request, options, entry);
    if (exists && options.if_there == IfThere::UniqueName) {
      path = stamped(unique_stamp("_"), fold_case(path).ends_with(".zip") ? path : path + ".zip", entry);
    }
    std::erase_if(items, [&](const FolderItem& item) { return item.path == path; });
    write_file(entry.files(), path, [&](ByteSink& out) {
      write_archive(path, items, exists && options.if_there == IfThere::Append, out, entry);
    });
    entry.log(LogLevel::Basic, fmt::format("Total zipped files : {}", items.size()));
    for (const FolderItem& item : items) options.disposal.apply(item.path, entry);
  }
  if (options.adds_result) entry.add_file(path);
}

bool run(const Options& options, EntryContext& entry) {
  options.disposal.prepare(entry);
  Request request = options;
  if (!options.from_rows) {
    request.archive.text = stamped(options.stamp, request.archive.text, entry);
    zip(request, options, entry);
    return true;
  }
  for (const auto& values : row_values(entry, 4)) zip({{values[0]}, values[1], values[2], {values[3]}}, options, entry);
  // Kettle leaves the result as it was.
  return entry.result.is_true;
}

const Entry registration =
    define_entry("ZIP_FILE", run)
        .doc("Packs files into a zip file. Sources are deleted or moved only once it is complete.");

}  // namespace
}  // namespace samovar::kettle
