#include <set>

#include "base/secrets.hpp"
#include "data/column_builder.hpp"
#include "kettle/read_row.hpp"
#include "kettle/s3_keys.hpp"
#include "operators/read_delimited.hpp"

namespace samovar::kettle {
namespace {

struct Options {
  FilePath file;
  InputField file_field;
  std::string row_number, separator, enclosure, encoding;
  bool includes_name = false, header = false, lazy = false, parallel = false, adds_result = false;
  std::vector<ReadField> fields;
  static void describe(OptionSet<Options>& set) {
    set.add("filename", &Options::file).doc("File to read, unless a hop enters the step.");
    set.add("filename_field", &Options::file_field).variables().doc("Field that names the files, if a hop enters.");
    set.add("include_filename", &Options::includes_name).doc("Adds the file's name, under the name of that field.");
    set.add("rownum_field", &Options::row_number).doc("New field for the row's number in its file.");
    set.add("separator", &Options::separator).variables().required().doc("Text between fields. $[09] is a tab.");
    set.add("enclosure", &Options::enclosure)
        .variables()
        .doc("Quote round fields that hold separators or line breaks.");
    set.add("header", &Options::header).doc("The first record of each file is a header. Fields still go by position.");
    set.add("lazy_conversion", &Options::lazy).doc("Converts a value only where a later step reads it.");
    set.add("parallel", &Options::parallel).doc("Copies of the step share the rows, instead of each reading all.");
    set.add("add_filename_result", &Options::adds_result).doc("Adds each file to the result files.");
    set.add("encoding", &Options::encoding).variables().doc("Encoding of the files. A byte order mark overrules it.");
    set.add("fields", &Options::fields).tag("fields/field").required().doc("The fields, in the file's order.");
  }
};

InputFiles files_of(const Options& options, StepContext& step) {
  if (step.input_steps().empty()) {
    if (options.file.empty()) throw invalid("it needs a value").at({.option = "filename"});
    return one_file(step.path(options.file), options.file.text);
  }
  InputFiles files = files_in_field(step, step.input(), options.file_field, Pace::AllNamesFirst);
  if (!options.parallel || step.variables().get("Internal.Step.Unique.Count") == "1") return files;
  if (step.copy().count > 1)
    throw unsupported("parallel copies that are paired with another step's cannot take file names");
  // Each copy may have been sent each name.
  return changed(files, [](Ports& /*ports*/, std::vector<InputFile>& all) {
    std::set<std::string> seen;
    std::erase_if(all, [&](const InputFile& file) { return !seen.insert(file.path).second; });
  });
}

template <Packing Packed>
void bind(const Options& options, StepContext& step) {
  DelimitedText text{.charset = charset_or_default(step, options.encoding),
                     .syntax = {options.separator, options.enclosure},
                     .header_records = options.header ? 1U : 0U,
                     .empty_is_null = step.settings().empty_is_null};
  if (options.parallel) text.share = {step.copy().number, step.copy().count};
  for (const ReadField& field : options.fields)
    text.fields.emplace_back(field.field()).format.encoding = options.encoding;

  FileRows rows{packed(files_of(options, step), Packed), text.columns()};
  if (options.adds_result) rows.files.on_read = step.result_file_adder();
  ReadRow row(step, std::move(rows));
  for (const Field& field : text.fields) row.add_read(field, row.column(row.size()), options.lazy);
  if (options.includes_name && !options.file_field.empty()) {
    row.add(
        {{{options.file_field.text}, [](const InputFile& file) { return constant_text(without_secrets(file.name)); }}});
  }
  if (!options.row_number.empty()) row.add_row_number(options.row_number, true);
  step.emit(row.finish(read_delimited(step, std::move(text))).rows);
}

struct S3Options : S3Keys {
  Options text;
  std::string bucket;
  static void describe(OptionSet<S3Options>& set) {
    set.add("bucket", &S3Options::bucket).variables().required().doc("The bucket that holds the file.");
    S3Keys::describe(set, "aws_access_key", "aws_secret_key");
    set.add("text", &S3Options::text).tag(".");
  }
};

void bind_s3(const S3Options& options, StepContext& step) {
  if (!step.input_steps().empty()) throw unsupported("taking the names of S3 files from a hop is not supported");
  Options text = options.text;
  text.file.text =
      options.in_address(fmt::format("s3://{}/{}", options.bucket, replace_all(text.file.text, "%", "%25")), step);
  bind<Packing::None>(text, step);
}

const Step s3 = define_step("S3CSVINPUT", bind_s3).stateless("parallel").doc("Reads a delimited text file from S3.");
const Step plain = define_step("CsvInput", bind<Packing::None>)
                       .stateless("parallel")
                       .rejects("CSVINPUT001", true)
                       .doc("Reads delimited text files.");
const Step gzipped = define_step("ParallelGzipCsvInput", bind<Packing::Gzip>)
                         .stateless("parallel")
                         .doc("Reads delimited text files that are compressed with gzip.");

}  // namespace
}  // namespace samovar::kettle
