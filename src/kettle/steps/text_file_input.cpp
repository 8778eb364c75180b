#include "expr/convert.hpp"
#include "expr/functions/logic.hpp"
#include "expr/functions/text.hpp"
#include "formats/fixed_records.hpp"
#include "kettle/read_row.hpp"
#include "kettle/text_input/ignored_errors.hpp"
#include "kettle/text_input/line_filters.hpp"
#include "kettle/text_input/null_texts.hpp"
#include "operators/project.hpp"
#include "operators/read_delimited.hpp"
#include "operators/sequential.hpp"

namespace samovar::kettle {
namespace {

struct TextField : ReadField {
  std::string null_if, if_null;
  int position = -1;
  bool repeats = false;
  static void describe(OptionSet<TextField>& set) {
    ReadField::describe(set);
    set.add("position", &TextField::position).doc("In a fixed file: where it starts, from 0. Its length is its width.");
    set.add("nullif", &TextField::null_if).doc("Text that stands for null.");
    set.add("ifnull", &TextField::if_null).doc("Text to read in place of a null.");
    set.add("repeat", &TextField::repeats).doc("Takes the value of the row before in place of a null.");
  }
};

struct Lines {
  bool header = false, footer = false, is_wrapped = false, is_paged = false, skips_empty = true;
  int header_lines = 1, footer_lines = 1, wraps = 1, page_lines = 1, preamble = 1;
  static void describe(OptionSet<Lines>& set) {
    set.add("header", &Lines::header).doc("Each file, or each page, starts with a header.");
    set.add("nr_headerlines", &Lines::header_lines).doc("Its lines.");
    set.add("footer", &Lines::footer).doc("Each file, or each page, ends with a footer.");
    set.add("nr_footerlines", &Lines::footer_lines).doc("Its lines.");
    set.add("line_wrapped", &Lines::is_wrapped).doc("Each row goes on in the lines after it.");
    set.add("nr_wraps", &Lines::wraps).doc("How many.");
    set.add("layout_paged", &Lines::is_paged).doc("The file is a printout in pages.");
    set.add("nr_lines_per_page", &Lines::page_lines).doc("Rows on a page.");
    set.add("nr_lines_doc_header", &Lines::preamble).doc("Lines before the first page.");
    set.add("noempty", &Lines::skips_empty).doc("Skips empty lines.");
  }
};

enum class Layout { Delimited, Fixed };
enum class Unit { Characters, Bytes };

struct Options {
  FileList list;
  AcceptedNames accepted;
  FileFieldNames file_fields;
  AddedFields added;
  Lines lines;
  IgnoredErrors errors;
  Layout layout = Layout::Delimited;
  Unit unit = Unit::Characters;
  Packing packing = Packing::None;
  std::string separator, enclosure, escape, encoding, date_locale;
  bool passes_fields = false, numbers_by_file = false, adds_result = true, lenient_dates = true;
  std::vector<LineFilter> filters;
  LineFilter only_filter;
  std::vector<TextField> fields;
  static void describe(OptionSet<Options>& set) {
    using enum Packing;
    set.add("file", &Options::list).doc("Files to read.");
    set.add("accepted", &Options::accepted).tag(".").doc("File names from an earlier step.");
    set.add("passing_through_fields", &Options::passes_fields).doc("Puts that step's fields before those read.");
    set.add("type", &Options::layout, {{"CSV", Layout::Delimited}, {"Fixed", Layout::Fixed}})
        .tag("file/type")
        .doc("How fields are told apart.");
    set.add("compression", &Options::packing,
            {{"None", None}, {"GZip", Gzip}, {"Zip", Zip}, {"Zstd", Zstd}, {"N", None}, {"Y", Zip}})
        .tag("file/compression")
        .tag("file/zipped")
        .doc("How the files are packed. Every member of a zip is read.");
    set.add("separator", &Options::separator).variables().doc("Text between fields. $[09] is a tab.");
    set.add("enclosure", &Options::enclosure)
        .variables()
        .doc("Quote round fields that hold separators or line breaks.");
    set.add("escapechar", &Options::escape).variables().doc("Makes text of a separator, an enclosure or itself.");
    set.add("encoding", &Options::encoding).variables().doc("Encoding of the files. A byte order mark overrules it.");
    set.add("length", &Options::unit, {{"Characters", Unit::Characters}, {"Bytes", Unit::Bytes}})
        .doc("What fixed positions count. Bytes need an encoding.");
    set.add("lines", &Options::lines).tag(".").doc("Which lines are rows.");
    set.add("filters", &Options::filters).tag("filters/filter").doc("Lines to skip or to keep.");
    set.add("filter", &Options::only_filter).tag(".").doc("The one filter of Kettle 2.");
    set.add("date_format_lenient", &Options::lenient_dates).doc("Reads 32 January as 1 February.");
    set.add("date_format_locale", &Options::date_locale).doc("Language of the names in dates.");
    set.add("errors", &Options::errors).tag(".").doc("What to do about values and files that cannot be read.");
    set.add("added", &Options::added)
        .tag(".")
        .doc("The file's name, the row's number and the limit, which counts headers.");
    set.add("rownumByFile", &Options::numbers_by_file).doc("Numbers the rows of each file anew.");
    set.add("file_fields", &Options::file_fields).tag(".").doc("More fields about the file.");
    set.add("add_to_result_filenames", &Options::adds_result).doc("Adds each file to the result files.");
    set.add("fields", &Options::fields).tag("fields/field").doc("The fields, in the file's order.");
  }
};

DelimitedText text_of(const Options& options, const StepContext& step) {
  const Lines& lines = options.lines;
  const auto count = [](bool is_on, int number, int least = 0) {
    return static_cast<size_t>(is_on ? std::max(number, least) : 0);
  };
  std::vector<LineFilter> filters = options.filters;
  if (!options.only_filter.text.empty()) filters = {options.only_filter};
  DelimitedText text{.charset = charset_or_default(step, options.encoding),
                     .header_records = count(lines.header, lines.header_lines, 1),
                     .lines = {count(lines.is_paged, lines.preamble), line_filter(filters, step.variables()),
                               count(lines.footer, lines.footer_lines), count(lines.is_wrapped, lines.wraps),
                               count(lines.is_paged, lines.page_lines, 1)},
                     .limit_counts_headers = true};
  if (options.layout == Layout::Fixed) {
    text.fields = {{"line"}};
  } else {
    if (options.separator.empty()) throw invalid("it needs a value").at({.option = "separator"});
    text.syntax = {options.separator, options.enclosure, options.escape};
    for (const TextField& field : options.fields) text.fields.push_back(field.field());
  }
  text.syntax.keeps_empty_lines = !lines.skips_empty;
  return text;
}

// `bytes` is the line in its encoding, if positions count those.
Expr fixed_text(const TextField& field, const Expr& line, const Expr& bytes, const std::string& charset) {
  if (field.position < 0 || field.length < 0)
    throw invalid("the field {} needs a position and a length", shown(field.name)).at({.option = "fields"});
  const Expr text =
      bytes ? text_at(bytes, field.position, field.length, charset)
            : fn::slice(line, fn::integer(field.position), fn::integer(int64_t{field.position} + field.length));
  return fn::null_if(fn::is_null(text, true), text);
}

// Returns the places of the fields that repeat.
std::vector<ColumnIndex> add_fields(const Options& options, const std::string& charset, const ValueSettings& settings,
                                    ReadRow& row) {
  const bool is_fixed = options.layout == Layout::Fixed;
  const bool counts_bytes = is_fixed && options.unit == Unit::Bytes && !options.encoding.empty();
  Expr bytes;
  if (counts_bytes)
    bytes = is_utf8(charset) ? row.column(0) : convert(row.column(0), Type::Binary, {.encoding = charset}, settings);
  std::vector<ColumnIndex> repeated;
  for (size_t i = 0; i < options.fields.size(); ++i) {
    const TextField& declared = options.fields[i];
    Field field = declared.field();
    field.format.lenient_date = options.lenient_dates;
    field.format.locale = options.date_locale;
    const Expr text = is_fixed ? fixed_text(declared, row.column(0), bytes, charset) : row.column(i);
    if (declared.repeats) repeated.push_back(row.size());
    row.add_read(field, with_null_texts(text, field, {declared.null_if, declared.if_null}, settings));
  }
  return repeated;
}

template <Type SizeType>
void bind(const Options& options, StepContext& step) {
  DelimitedText text = text_of(options, step);
  const IgnoredErrors& errors = options.errors;
  const InputFiles files = options.accepted.is_on ? accepted_files(step, options.accepted)
                                                  : listed_files(step, options.list, list_rules(step, errors));
  FileRows rows{packed(files, options.packing),
                text.columns(),
                {},
                limit_or_all(options.added.limit),
                errors.is_on && errors.skips_bad_files};
  if (options.adds_result) rows.files.on_read = step.result_file_adder();
  ReadRow row(step, std::move(rows));
  if (options.passes_fields) row.add_passed_fields();
  const std::vector<ColumnIndex> repeated = add_fields(options, text.charset, step.settings(), row);
  const ColumnIndex after_fields = row.size();
  if (errors.is_on) row.add({file_field(step, "file with errors", FileProperty::Path)});
  row.add(options.added, 100, options.numbers_by_file);
  const bool renumbers =
      options.added.has_row_number() && !options.numbers_by_file && errors.is_on && errors.skips_lines;
  const ColumnIndex number = row.size() - 1;
  row.add(file_fields(step, options.file_fields, SizeType));

  const FileStreams read = row.finish(read_delimited(step, std::move(text)));
  Stream output = errors.is_on ? with_errors_ignored(step, errors, read.rows, after_fields) : read.rows;
  if (renumbers) output = renumbered(step, output, number + output.schema.size() - read.rows.schema.size());
  step.emit(fill_down(step, output, repeated));
  if (step.has_error_hop()) reject_bad_files(step, errors, read.bad_files);
}

const Step current = define_step("TextFileInput", bind<Type::String>)
                         .rejects("ERROR_CODE")
                         .doc("Reads delimited and fixed-width text files, plain or packed.");
const Step old = define_step("OldTextFileInput", bind<Type::Integer>)
                     .rejects("ERROR_CODE")
                     .doc("The same as TextFileInput, except that a file's size is an Integer and not a String.");

}  // namespace
}  // namespace samovar::kettle
