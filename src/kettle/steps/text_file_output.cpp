#include "base/charset.hpp"
#include "expr/convert.hpp"
#include "kettle/output_name.hpp"
#include "kettle/read_row.hpp"
#include "kettle/s3_keys.hpp"
#include "kettle/written_field.hpp"
#include "operators/write_text_files.hpp"

namespace samovar::kettle {
namespace {

using Compression = TextOutput::Compression;
enum class LineEnd { Unix, Dos, Cr, None };
constexpr std::array<std::string_view, 4> line_ends = {"\n", "\r\n", "\r", ""};

struct Options : OutputName, WrittenRow {
  bool header = false, footer = false, append = false, creates_folder = true, is_zipped = false;
  bool name_is_in_field = false, to_servlet = false, is_command = false;
  LineEnd line_end = LineEnd::Unix;
  Compression compression = Compression::None;
  std::string encoding, ending;
  InputField name_field;
  int64_t split_every = 0;

  static void describe(OptionSet<Options>& set) {
    OutputName::describe(set);
    set.add("create_parent_folder", &Options::creates_folder).doc("Makes the file's folder if it is missing.");
    set.add("filename_in_field", &Options::name_is_in_field).tag("fileNameInField").doc("Each row names its file.");
    set.add("filename_field", &Options::name_field).tag("fileNameField").doc("Field that holds that name.");
    set.add("append", &Options::append).tag("file/append").doc("Adds to the file instead of replacing it.");
    set.add("split_every", &Options::split_every)
        .tag("file/splitevery")
        .variables()
        .doc("Lines of each file, with header and footer. The names get _0, _1 and so on.");
    set.add("servlet_output", &Options::to_servlet).tag("file/servlet_output").doc("Writes to standard output.");
    set.add("is_command", &Options::is_command).tag("file/is_command").doc("Piping to a command is not supported.");
    set.add("header", &Options::header).doc("Writes the fields' names before the first row.");
    set.add("footer", &Options::footer).doc("Writes them after the last row.");
    set.add("ending_line", &Options::ending).tag("endedLine").variables().doc("Text at the end, with no line end.");
    set.add("format", &Options::line_end,
            {{"UNIX", LineEnd::Unix}, {"DOS", LineEnd::Dos}, {"CR", LineEnd::Cr}, {"None", LineEnd::None}})
        .lenient()
        .doc("What ends a line.");
    set.add("compression", &Options::compression,
            {{"None", Compression::None}, {"GZip", Compression::Gzip}, {"Zip", Compression::Zip}})
        .doc("GZip gives NAME.txt.gz. Zip gives NAME.zip, which holds NAME.txt.");
    set.add("zipped", &Options::is_zipped).tag("file/zipped").doc("The old spelling of Zip.");
    set.add("encoding", &Options::encoding).variables().doc("Encoding of the file.");
    WrittenRow::describe(set);
  }
};

void choose_files(const Options& options, StepContext& step, TextOutput& output) {
  output.compression = options.is_zipped ? Compression::Zip : options.compression;
  NameEnding ending{.part_digits = options.split_every > 0 ? 1 : 0, .is_from_rows = options.name_is_in_field};
  OutputName name = options;
  if (output.compression == Compression::Gzip) ending.after = ".gz";
  if (output.compression == Compression::Zip) zip_each_file(name, output, step.settings());
  output.files = output_files(name, step, {options.append, options.creates_folder}, ending);
  if (options.name_is_in_field && !step.input().has_no_rows) {
    const Fields fields = step.fields();
    output.file_key = fields.as(Type::String, require(fields, options.name_field));
  }
  output.part_rows = std::max<int64_t>(options.split_every, 0);
  output.part_counts_header = true;
  if (step.variables().is_on("KETTLE_COMPATIBILITY_TEXT_FILE_OUTPUT_APPEND_NO_HEADER")) {
    output.appended_header = TextOutput::AppendedHeader::Never;
  }
}

// Binary values must reach the file as they are.
void keep_binary_values(TextOutput& output, const ValueSettings& settings) {
  const auto is_binary = [](const Expr& value) { return value->type == Type::Binary; };
  if (is_utf8(output.charset) || std::ranges::none_of(output.values, is_binary)) return;
  const auto encode = [charset = std::exchange(output.charset, "UTF-8")](std::string& text) {
    text = transcode(text, "UTF-8", charset);
    return charset;
  };
  const Format format{.encoding = encode(output.spelling.quote)};
  for (std::string* text : {&output.header, &output.footer, &output.ending}) encode(*text);
  for (auto& field : output.spelling.fields) encode(field.delimiter);
  for (Expr& value : output.values) value = convert(value, Type::Binary, format, settings);
}

void bind(const Options& options, StepContext& step) {
  if (options.is_command)
    throw unsupported("piping the rows to a command is not supported").at({.option = "is_command"});
  const std::string line_end(line_ends[static_cast<size_t>(options.line_end)]);
  WrittenRow spelling = options;
  if (step.input().has_no_rows) spelling.fields.clear();
  SpelledRow row = spell_row(spelling, step.fields(), line_end, step.settings());

  TextOutput output;
  output.charset = charset_or_default(step, options.encoding);
  if (!trimmed(options.ending).empty()) output.ending = options.ending;
  if (options.to_servlet) {
    output.files = standard_output();
  } else {
    choose_files(options, step, output);
    if (options.header) output.header = row.header;
    if (options.footer) output.footer = row.header;
  }
  output.spelling = std::move(row.spelling);
  output.values = std::move(row.values);
  output.names = std::move(row.names);
  output.padded_row_bytes = row.padded_bytes;
  keep_binary_values(output, step.settings());

  Stream input = step.input();
  input.schema = std::move(row.schema);
  step.emit(write_text_files(step, input, std::move(output)));
}

struct S3Options : S3Keys {
  Options text;
  static void describe(OptionSet<S3Options>& set) {
    set.add("text", &S3Options::text).tag(".");
    S3Keys::describe(set, "access_key", "secret_key");
  }
};

void bind_s3(const S3Options& options, StepContext& step) {
  Options text = options.text;
  text.file.text = options.in_address(text.file.text, step);
  bind(text, step);
}

const Step s3 = define_step("S3FileOutputPlugin", bind_s3).doc("Writes text files to S3.");
const Step registration =
    define_step("TextFileOutput", bind).also("TextFileOutputLegacy").doc("Writes delimited or fixed-width text files.");

}  // namespace
}  // namespace samovar::kettle
