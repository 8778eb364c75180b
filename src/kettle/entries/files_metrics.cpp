#include "kettle/entry_files.hpp"
#include "kettle/number_test.hpp"

namespace samovar::kettle {
namespace {

enum class Source { Listed, ResultFiles, ResultRows };
enum class Measure { Size, Count };
enum class Unit { Bytes = 0, Kilobytes = 10, Megabytes = 20, Gigabytes = 30 };

struct Line {
  FilePath path;
  std::string pattern;
  bool with_subfolders = false;

  static void describe(OptionSet<Line>& set) {
    set.add("source_filefolder", &Line::path).doc("A file or folder.");
    set.add("wildcard", &Line::pattern).variables().doc("Regular expression for the names of a folder's files.");
    set.add("include_subFolders", &Line::with_subfolders).doc("Looks in subfolders too.");
  }
};

struct Options {
  Source source = Source::Listed;
  std::vector<Line> listed;
  std::string result_pattern, path_field, pattern_field, subfolders_field;
  Measure measure = Measure::Size;
  Unit unit = Unit::Bytes;
  NumberTest test;

  static void describe(OptionSet<Options>& set) {
    set.add("source_files", &Options::source,
            {{"files", Source::Listed},
             {"filenamesresult", Source::ResultFiles},
             {"previousresult", Source::ResultRows}})
        .lenient()
        .doc("The listed files, the result's files, or those that its rows name.");
    set.add("files", &Options::listed).tag("fields/field").doc("The listed files.");
    set.add("result_filenames_wildcard", &Options::result_pattern)
        .variables()
        .doc("Regular expression for the result's files.");
    set.add("result_field_file", &Options::path_field).variables().doc("Field with a file or folder.");
    set.add("result_field_wildcard", &Options::pattern_field).variables().doc("Field with its pattern.");
    set.add("result_field_includesubfolders", &Options::subfolders_field)
        .variables()
        .doc("Field that is Y for subfolders.");
    set.add("evaluation_type", &Options::measure, {{"size", Measure::Size}, {"count", Measure::Count}})
        .lenient()
        .doc("What is added up.");
    set.add("scale", &Options::unit,
            {{"bytes", Unit::Bytes},
             {"kbytes", Unit::Kilobytes},
             {"mbytes", Unit::Megabytes},
             {"gbytes", Unit::Gigabytes}})
        .lenient()
        .doc("Unit of a size.");
    set.add("test", &Options::test).tag(".");
  }
};

std::vector<Line> lines_of(const Options& options, EntryContext& entry) {
  std::vector<Line> lines;
  if (options.source == Source::ResultFiles) {
    const NamePattern pattern(options.result_pattern);
    for (const ResultFile& file : entry.result.files) {
      if (pattern.accepts(base_name(file.path)) && entry.files().exists(file.path))
        lines.push_back({{file_uri(file.path)}});
    }
  } else if (options.source == Source::ResultRows) {
    entry.result.rows.for_each([&](const ResultRow& row) {
      const auto text = [&](const std::string& field) {
        return field.empty() ? "" : entry.expand(row.text(row.schema.require(field), entry.settings()));
      };
      lines.push_back(
          {{text(options.path_field)}, text(options.pattern_field), is_yes(text(options.subfolders_field))});
      return true;
    });
  } else if (options.listed.empty()) {
    throw invalid("it lists no files");
  }
  return options.source == Source::Listed ? options.listed : lines;
}

bool run(const Options& options, EntryContext& entry) {
  int64_t total = 0;
  for (const Line& line : lines_of(options, entry)) {
    const std::string path = entry.path(line.path);
    if (!entry.files().exists(path)) entry.fail(environment("\"{}\" does not exist", path));
    for (const std::string& file : matching_files(path, line.pattern, line.with_subfolders, entry)) {
      total += options.measure == Measure::Count ? 1 : facts_of(entry.files(), file).size;
    }
  }
  const auto unit = static_cast<double>(1 << (options.measure == Measure::Count ? 0 : static_cast<int>(options.unit)));
  return options.test.holds(static_cast<double>(total),
                            [&](const std::string& text) { return unit * read_number(text); });
}

const Entry registration = define_entry("EVAL_FILES_METRICS", run).doc("Tests the number or the total size of files.");

}  // namespace
}  // namespace samovar::kettle
