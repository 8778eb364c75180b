#include "base/buffer.hpp"
#include "data/column_builder.hpp"
#include "kettle/new_field.hpp"
#include "kettle/read_row.hpp"

namespace samovar::kettle {
namespace {

enum class Separator { LineFeed, Return, Both, Tab, Custom };

struct Options {
  FileList list;
  InputField file_field;
  Separator format = Separator::Custom;
  std::string separator, rows_field, files_field;
  bool counts_files = false, is_smart = false, adds_result = true, is_dynamic = false;
  static void describe(OptionSet<Options>& set) {
    using enum Separator;
    set.add("file", &Options::list).doc("Files whose rows are added up.");
    set.add("filefield", &Options::is_dynamic).doc("Counts the file that each input row names.");
    set.add("filename_Field", &Options::file_field).doc("Field with that name.");
    // The old words CR and LF stand for each other.
    set.add("rowseparator_format", &Options::format,
            {{"LINEFEED", LineFeed},
             {"CR", LineFeed},
             {"CARRIAGERETURN", Return},
             {"LF", Return},
             {"CRLF", Both},
             {"TAB", Tab},
             {"CUSTOM", Custom}})
        .doc("What ends a row.");
    set.add("row_separator", &Options::separator).variables().doc("For CUSTOM. Only its first character counts.");
    set.add("smartCount", &Options::is_smart).doc("Also counts a last row that has no end.");
    set.add("rows_count_fieldname", &Options::rows_field)
        .variables()
        .required()
        .doc("New field for the number of rows.");
    set.add("files_count", &Options::counts_files).doc("Adds the number of files.");
    set.add("files_count_fieldname", &Options::files_field).variables().doc("New field for that number.");
    set.add("isaddresult", &Options::adds_result).doc("Adds each file to the result files.");
  }
};

std::string separator_of(const Options& options) {
  if (options.format != Separator::Custom)
    return std::array{"\n", "\r", "\r\n", "\t"}.at(static_cast<size_t>(options.format));
  if (options.separator.empty()) throw invalid("it needs a value").at({.option = "row_separator"});
  std::string first;
  std::string_view text = options.separator;
  append_utf8(first, take_code_point(text));
  return first;
}

int64_t count_rows(ByteSource& source, std::string_view separator, bool is_smart, RowSink& sink) {
  const Buffer buffer(size_t{256} << 10);
  int64_t rows = 0;
  size_t kept = 0;  // Bytes from the read before, in which a separator may start.
  bool is_inside_row = false;
  while (const size_t count = source.read(buffer.data() + kept, buffer.size() - kept)) {
    const std::string_view text(buffer.data(), kept + count);
    for (size_t at = 0; (at = text.find(separator, at)) != std::string_view::npos; at += separator.size()) ++rows;
    is_inside_row = !text.ends_with(separator);
    kept = std::min(text.size(), separator.size() - 1);
    std::memmove(buffer.data(), text.end() - kept, kept);
    sink.report_progress(source);
    sink.ports().throw_if_cancelled();
  }
  return rows + (is_smart && is_inside_row ? 1 : 0);
}

void bind(const Options& options, StepContext& step) {
  struct Totals {
    int64_t rows = 0, files = 0, listed = 0;
  };
  const auto totals = std::make_shared<Totals>();
  InputFiles files = options.is_dynamic ? files_in_field(step, step.input(), options.file_field, Pace::AsNamesArrive)
                                        : listed_files(step, options.list, {.needs_a_file = true});
  files = changed(files,
                  [totals](Ports& /*ports*/, std::vector<InputFile>& group) { totals->listed += std::ssize(group); });
  if (options.adds_result) files.on_read = step.result_file_adder();
  const std::vector columns = {count_field(options.rows_field, step.settings()),
                               count_field(options.files_field, step.settings())};
  ReadRow row(step, {std::move(files), columns});
  row.add_passed_fields();
  row.add(columns[0], row.column(0));
  if (options.counts_files) row.add(columns[1], row.column(1));
  const auto read = [totals, options, separator = separator_of(options)](const InputFile& file, RowSink& sink) {
    // As in Kettle, a name in a field that is no file has no rows.
    if (file.facts.exists && !file.facts.is_folder) {
      totals->rows += count_rows(*sink.ports().run().files.open(file.path), separator, options.is_smart, sink);
    }
    if (++totals->files < totals->listed && !options.is_dynamic) return;
    sink.emit({1, {constant_column(std::exchange(totals->rows, 0)), constant_column(totals->files)}});
  };
  step.emit(row.finish(read).rows);
}

const Step registration = define_step("GetFilesRowsCount", bind).doc("Counts the row separators in files.");

}  // namespace
}  // namespace samovar::kettle
