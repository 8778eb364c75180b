#include "expr/lift_texts.hpp"
#include "formats/json/writer.hpp"
#include "kettle/output_name.hpp"
#include "kettle/read_row.hpp"
#include "operators/join_blocks.hpp"
#include "operators/project.hpp"
#include "operators/sequential.hpp"

namespace samovar::kettle {
namespace {

enum class Target { Value, File, Both };

struct Member {
  InputField field;
  std::string key;
  static void describe(OptionSet<Member>& set) {
    set.add("name", &Member::field).required().doc("Field to write.");
    set.add("element", &Member::key).variables().doc("Its key. The default is the field's name.");
  }
};

struct Options : OutputName {
  Target target = Target::Value;
  std::string value_field, block_name, encoding;
  int64_t block_rows = 0;
  bool is_compatible = false, appends = false, creates_folder = false, to_servlet = false;
  std::vector<Member> members;
  Options() { adds_result = false; }
  static void describe(OptionSet<Options>& set) {
    set.add("operation_type", &Options::target,
            {{"outputvalue", Target::Value}, {"writetofile", Target::File}, {"both", Target::Both}})
        .lenient()
        .doc("Where the JSON goes.");
    set.add("outputValue", &Options::value_field).variables().doc("New field for it.");
    set.add("jsonBloc", &Options::block_name).variables().doc("Key of the array that holds the rows.");
    set.add("nrRowsInBloc", &Options::block_rows)
        .variables()
        .doc("Rows of each value or file, whose names get _0, _1 and so on. 0 for all.");
    set.add("compatibility_mode", &Options::is_compatible).doc("Writes an object for each field, not for each row.");
    OutputName::describe(set);
    set.add("append", &Options::appends).tag("file/append").doc("Adds to the file instead of replacing it.");
    set.add("create_parent_folder", &Options::creates_folder)
        .tag("file/create_parent_folder")
        .doc("Makes the file's folder if it is missing.");
    set.add("servlet_output", &Options::to_servlet).tag("file/servlet_output").doc("Writes to standard output.");
    set.add("encoding", &Options::encoding).variables().doc("Encoding of the file.");
    set.add("fields", &Options::members).tag("fields/field").doc("The fields to write.");
  }
};

// A row's object, or its objects.
Expr row_text(const Options& options, StepContext& step) {
  const Fields fields = step.fields();
  std::vector<std::string> keys, starts;
  if (!step.input().has_no_rows) {
    for (const Member& member : options.members) keys.push_back(member.key.empty() ? member.field.text : member.key);
  }
  std::vector<Expr> values;
  for (const size_t i : options.is_compatible ? first_columns(keys.size()) : json::hash_map_order(keys)) {
    starts.emplace_back(starts.empty() ? "" : options.is_compatible ? "},{" : ",");
    json::append_string(starts.back(), keys[i]);
    starts.back() += ':';
    values.push_back(json::value_text(require(fields, options.members[i].field), step.settings()));
  }
  const auto write = [starts](std::string& out, TextValues texts) {
    out += '{';
    for (size_t i = 0; i < texts.size(); ++i) (out += starts[i]) += texts[i].value_or("null");
    out += '}';
  };
  return lift_texts("json_object", Purity::Total, write, values);
}

Stream write_files(const Options& options, StepContext& step, const TextBlocks& blocks) {
  const Stream numbered = number_rows(step, step.input(), {"row", Type::Integer});
  const auto separate = [rows = blocks.rows](std::string& out, int64_t number, std::string_view text) {
    if ((rows == 0 ? number - 1 : (number - 1) % rows) != 0) out += ',';
    out += text;
  };
  Fields fields = step.fields(numbered);
  TextOutput output =
      whole_rows(lift("separate", Purity::Total, separate, fields[fields.size() - 1].value, blocks.text));
  output.charset = charset_or_default(step, options.encoding);
  output.header = blocks.before;
  output.footer = blocks.after;
  output.appended_header = TextOutput::AppendedHeader::Always;
  output.part_rows = blocks.rows;
  output.files = options.to_servlet ? standard_output()
                                    : output_files(options, step, {options.appends, options.creates_folder},
                                                   {.part_digits = blocks.rows > 0 ? 1 : 0});
  fields.remove(fields.size() - 1);
  return project(step, write_text_files(step, numbered, std::move(output)), fields);
}

void bind(const Options& options, StepContext& step) {
  TextBlocks blocks{
      row_text(options, step), "{", ",", "]}", static_cast<uint64_t>(std::max<int64_t>(options.block_rows, 0)),
      {options.value_field}};
  json::append_string(blocks.before, options.block_name);
  blocks.before += ":[";
  const Stream rows = options.target == Target::Value ? step.input() : write_files(options, step, blocks);
  if (options.target == Target::File) return step.emit(rows);
  if (options.value_field.empty()) throw invalid("it needs a value").at({.option = "outputValue"});
  step.emit(join_blocks(step, rows, std::move(blocks)));
}

const Step registration = define_step("JsonOutput", bind).doc("Writes rows as JSON, to a field or to files.");

}  // namespace
}  // namespace samovar::kettle
