#include <set>

#include "data/column_builder.hpp"
#include "kettle/read_field.hpp"
#include "operators/read_text_files.hpp"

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
  const Fields names = step.fields();
  InputFiles files = files_named_by(step.input(), names.as(Type::String, require(names, options.file_field)));
  if (!options.parallel || step.variables().get("Internal.Step.Unique.Count") == "1") return files;
  if (step.copy().count > 1)
    throw unsupported("parallel copies that are paired with another step's cannot take file names");
  // Each copy may have been sent each name.
  files.list = [list = files.list](Ports& ports) {
    std::vector<InputFile> listed = list(ports);
    std::set<std::string> seen;
    std::erase_if(listed, [&](const InputFile& file) { return !seen.insert(file.path).second; });
    return listed;
  };
  return files;
}

void bind(const Options& options, StepContext& step) {
  TextFiles input{.files = files_of(options, step),
                  .charset = charset_or_default(step, options.encoding),
                  .syntax = {options.separator, options.enclosure},
                  .header_records = options.header ? 1U : 0U,
                  .empty_is_null = step.settings().empty_is_null};
  if (options.parallel) input.share = {step.copy().number, step.copy().count};
  for (const ReadField& declared : options.fields) {
    input.columns.emplace_back(declared.field()).format.encoding = options.encoding;
  }
  if (options.includes_name && !options.file_field.empty()) {
    input.file_fields.push_back(
        {{options.file_field.text}, [](const InputFile& file) { return constant_text(file.name); }});
  }

  const Fields raw(input.raw_schema(), step.settings());
  Fields fields({}, step.settings());
  for (const Field& field : input.columns)
    append_read(fields, field, raw[fields.size()].value, step.settings(), options.lazy);
  for (const FileField& constant : input.file_fields) fields.append(constant.field, raw[fields.size()].value);
  if (!options.row_number.empty())
    fields.append({options.row_number, Type::Integer, {.length = 10}}, raw[raw.size() - 1].value);
  step.emit(read_text_files(step, std::move(input), fields));
}

const Step registration =
    define_step("CsvInput", bind).stateless("parallel").rejects("CSVINPUT001", true).doc("Reads delimited text files.");

}  // namespace
}  // namespace samovar::kettle
