#include "expr/functions/well_formed.hpp"
#include "kettle/entry_files.hpp"

namespace samovar::kettle {
namespace {

enum class Added { All, Good, Bad };

struct Line {
  FilePath path;
  std::string pattern;
  static void describe(OptionSet<Line>& set) {
    set.add("source_filefolder", &Line::path).doc("A file or folder.");
    set.add("wildcard", &Line::pattern)
        .variables()
        .doc("Regular expression for the names, or the URIs, of a folder's files.");
  }
};

struct Options {
  std::vector<Line> lines;
  bool from_rows = false, with_subfolders = false;
  SuccessRule rule;
  Added added = Added::All;
  static void describe(OptionSet<Options>& set) {
    set.add("files", &Options::lines).tag("fields/field").doc("The files.");
    set.add("arg_from_previous", &Options::from_rows).doc("Takes the path and the pattern from each result row.");
    set.add("include_subfolders", &Options::with_subfolders).doc("Looks in subfolders too.");
    set.add("rule", &Options::rule).tag(".");
    set.add("resultfilenames", &Options::added,
            {{"all_filenames", Added::All},
             {"only_well_formed_filenames", Added::Good},
             {"only_bad_formed_filenames", Added::Bad}})
        .doc("Which files are added to the result.");
  }
};

void check_file(const std::string& path, const Options& options, EntryContext& entry) {
  const std::unique_ptr<ByteSource> file = entry.files().open(path);
  std::string piece(size_t{1} << 16, '\0');
  const bool is_good = fn::is_well_formed_xml([&] {
    entry.throw_if_stopped();
    return std::string_view(piece.data(), file->read(piece.data(), piece.size()));
  });
  ++(is_good ? entry.result.lines.written : entry.result.lines.rejected);
  if (options.added != (is_good ? Added::Bad : Added::Good)) entry.add_file(path);
  if (!is_good) throw invalid("\"{}\" is not well-formed XML", path);
}

bool run(const Options& options, EntryContext& entry) {
  std::vector<Line> lines = options.from_rows ? std::vector<Line>() : options.lines;
  if (options.from_rows) {
    for (const auto& values : row_values(entry, 2)) lines.push_back({{values[0]}, values[1]});
  }
  entry.result.lines.written = entry.result.lines.rejected = 0;
  Tally tally(options.rule, entry);
  for (const Line& line : lines) {
    tally.attempt([&] {
      const std::string source = entry.path(line.path);
      if (!entry.files().exists(source)) throw environment("\"{}\" does not exist", source);
      const NamePattern pattern(line.pattern);
      for (const std::string& path : matching_files(source, "", options.with_subfolders, entry)) {
        const bool is_wanted = path == source || pattern.accepts(file_uri(path)) || pattern.accepts(base_name(path));
        if (is_wanted && tally.attempt([&] { check_file(path, options, entry); })) ++tally.done;
      }
    });
  }
  const bool is_at_limit =
      options.rule.kind == SuccessRule::Kind::FewErrors && entry.result.lines.rejected >= options.rule.limit;
  if (!tally.is_success() || is_at_limit) return false;
  entry.result.errors = 0;
  return true;
}

const Entry registration = define_entry("XML_WELL_FORMED", run).doc("True if XML files are well formed.");

}  // namespace
}  // namespace samovar::kettle
