#include "kettle/entry_files.hpp"

namespace samovar::kettle {
namespace {

enum class Direction { Guess, ToUnix, ToDos };
enum class Added { Nothing, All, Converted, Failed };

struct Line {
  FilePath path;
  std::string pattern;
  Direction direction = Direction::Guess;

  static void describe(OptionSet<Line>& set) {
    set.add("source_filefolder", &Line::path).doc("A file or folder.");
    set.add("wildcard", &Line::pattern)
        .variables()
        .doc("Regular expression for the whole `file:` URIs of a folder's files.");
    set.add("ConversionType", &Line::direction,
            {{"guess", Direction::Guess}, {"dostounix", Direction::ToUnix}, {"unixtodos", Direction::ToDos}})
        .lenient()
        .doc("`guess` gives LF if every line ends in CRLF, and else CRLF.");
  }
};

struct Options {
  std::vector<Line> listed;
  bool from_rows = false, with_subfolders = false;
  Added added = Added::Nothing;
  SuccessRule rule;

  static void describe(OptionSet<Options>& set) {
    set.add("files", &Options::listed).tag("fields/field").doc("The files.");
    set.add("arg_from_previous", &Options::from_rows)
        .doc("Takes the path, pattern and direction from each result row.");
    set.add("include_subfolders", &Options::with_subfolders).doc("Looks in subfolders too.");
    set.add("resultfilenames", &Options::added,
            {{"nothing", Added::Nothing},
             {"all_filenames", Added::All},
             {"only_processed_filenames", Added::Converted},
             {"only_error_filenames", Added::Failed}})
        .lenient()
        .doc("Which files join the result.");
    set.add("rule", &Options::rule).tag(".");
  }
};

void for_each_block(const std::string& path, EntryContext& entry, const std::function<void(std::string_view)>& visit) {
  const auto file = entry.files().open(path);
  std::string block(size_t{1} << 18, '\0');
  while (const size_t size = file->read(block.data(), block.size())) {
    entry.throw_if_stopped();
    if (std::string_view(block.data(), size).find('\0') != std::string_view::npos)
      throw invalid("\"{}\" is not a text file", path);
    visit({block.data(), size});
  }
}

void convert(const std::string& path, Direction direction, EntryContext& entry) {
  int64_t bare_line_feeds = 0;
  for_each_block(path, entry, [&](std::string_view bytes) {
    bare_line_feeds += std::ranges::count(bytes, '\n') - std::ranges::count(bytes, '\r');
  });
  const bool to_unix = direction == Direction::ToUnix || (direction == Direction::Guess && bare_line_feeds == 0);
  write_file(entry.files(), path, [&](ByteSink& output) {
    bool owes_return = false;
    for_each_block(path, entry, [&](std::string_view bytes) {
      std::string text;
      for (const char c : bytes) {
        if (c == '\n' ? !to_unix : owes_return) text += '\r';
        owes_return = c == '\r';
        if (!owes_return) text += c;
      }
      output.write(text);
    });
    output.write(owes_return ? "\r" : "");
  });
}

std::vector<Line> lines_of(const Options& options, const EntryContext& entry) {
  if (!options.from_rows) return options.listed;
  std::vector<Line> lines;
  for (const auto& values : row_values(entry, 3)) {
    const std::string word = fold_case(values[2]);
    lines.push_back({{values[0]},
                     values[1],
                     word == "dostounix"   ? Direction::ToUnix
                     : word == "unixtodos" ? Direction::ToDos
                                           : Direction::Guess});
  }
  return lines;
}

bool run(const Options& options, EntryContext& entry) {
  Tally tally(options.rule, entry);
  for (const Line& line : lines_of(options, entry)) {
    tally.attempt([&] {
      const std::string path = entry.path(line.path);
      if (!entry.files().exists(path)) throw environment("\"{}\" does not exist", path);
      const NamePattern pattern(entry.files().is_folder(path) ? line.pattern : "");
      for (const std::string& file : matching_files(path, "", options.with_subfolders, entry)) {
        if (!pattern.accepts(file_uri(file))) continue;
        const bool is_done = tally.attempt([&] { convert(file, line.direction, entry); });
        tally.done += is_done ? 1 : 0;
        if (options.added == Added::All || options.added == (is_done ? Added::Converted : Added::Failed))
          entry.add_file(file);
      }
    });
  }
  entry.result.lines.written = tally.done;
  entry.result.lines.rejected = entry.result.errors;
  if (!tally.is_success()) return false;
  entry.result.errors = 0;
  return true;
}

const Entry registration = define_entry("DOS_UNIX_CONVERTER", run).doc("Changes the line ends of text files.");

}  // namespace
}  // namespace samovar::kettle
