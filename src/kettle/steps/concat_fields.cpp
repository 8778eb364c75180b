#include "data/column_builder.hpp"
#include "expr/convert.hpp"
#include "kettle/step.hpp"
#include "kettle/written_field.hpp"
#include "operators/hops.hpp"
#include "operators/project.hpp"
#include "operators/sequential.hpp"

namespace samovar::kettle {
namespace {

struct Options : WrittenRow {
  std::string target, encoding, ending;
  int length = 0, split_every = 0;
  bool removes_sources = false, header = false, footer = false;

  static void describe(OptionSet<Options>& set) {
    set.add("target", &Options::target).tag("ConcatFields/targetFieldName").required().doc("New field for the text.");
    set.add("target_length", &Options::length).tag("ConcatFields/targetFieldLength").doc("Its length. Cuts nothing.");
    set.add("remove_sources", &Options::removes_sources)
        .tag("ConcatFields/removeSelectedFields")
        .doc("Removes the fields that were joined.");
    WrittenRow::describe(set);
    set.add("encoding", &Options::encoding).variables().doc("Encoding of Binary fields.");
    set.add("header", &Options::header).doc("Starts with a row that holds only the joined names.");
    set.add("footer", &Options::footer).doc("Ends with such a row.");
    set.add("ending_line", &Options::ending).tag("endedLine").variables().doc("Ends with a row that holds this text.");
    set.add("split_every", &Options::split_every).tag("file/splitevery").doc("Repeating the footer is not supported.");
  }
};

Expr joined(SpelledRow row, const Options& options, const ValueSettings& settings) {
  if (options.is_fast_dump) {
    // Here a forced enclosure goes round every value, and is never doubled.
    row.spelling.escaped_quote = options.enclosure;
    for (auto& field : row.spelling.fields) {
      field.quoting = options.forces_enclosure ? delimited::Quoting::Always : delimited::Quoting::Never;
    }
  }
  for (Expr& value : row.values) value = convert(value, Type::String, {.encoding = options.encoding}, settings);
  const auto kernel = [writer = delimited::RowWriter(std::move(row.spelling)), empty_is_null = !options.is_fast_dump](
                          std::span<const Column> texts, size_t rows, RowErrors& /*errors*/) {
    const auto written = std::make_shared<const delimited::WrittenRows>(writer.write(texts, rows));
    TextBuilder out(rows);
    out.keep(written);
    for (size_t i = 0; i < rows; ++i) {
      const std::string_view text = written->rows(i, i + 1);
      text.empty() && empty_is_null ? out.set_null(i) : out.set(i, Text(text.data(), text.size()));
    }
    return out.finish();
  };
  return call("join_fields", Type::String, Purity::Total, std::move(row.values), kernel);
}

// One row with `text` in its last field, unless `rows` is empty.
Stream extra_row(StepContext& step, const Stream& rows, const std::string& text) {
  Fields fields = step.fields(rows);
  for (ColumnIndex i = 0; i < fields.size(); ++i) {
    const Field& field = rows.schema[i];
    fields.replace(i, field, i + 1 < fields.size() ? null_of(field.storage()) : constant_text_of(text));
  }
  return project(step, slice_rows(step, rows, 0, 1), fields);
}

void bind(const Options& options, StepContext& step) {
  if (options.footer && options.split_every > 0) {
    throw unsupported("repeating the footer every few rows is not supported").at({.option = "split_every"});
  }
  Fields fields = step.fields();
  const SpelledRow row = spell_row(options, fields, "", step.settings());
  const Expr text = joined(row, options, step.settings());
  if (options.removes_sources && options.fields.empty()) fields.keep_first(0);
  for (const WrittenField& source : options.fields) {
    const std::optional<size_t> position = fields.schema().find(source.field.text);
    if (options.removes_sources && position) fields.remove(*position);
  }
  fields.append({options.target, Type::String, {.encoding = options.encoding, .length = options.length}}, text);

  const Stream rows = project(step, step.input(), fields);
  std::vector<Stream> parts{rows};
  if (options.header) parts.insert(parts.begin(), extra_row(step, rows, row.header));
  if (options.footer) parts.push_back(extra_row(step, rows, row.header));
  if (!trimmed(options.ending).empty()) parts.push_back(extra_row(step, rows, options.ending));
  step.emit(concatenate(step, std::move(parts)));
}

const Step registration =
    define_step("ConcatFields", bind).doc("Joins fields into one text, as Text file output would write them.");

}  // namespace
}  // namespace samovar::kettle
