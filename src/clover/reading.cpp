#include "clover/reading.hpp"

#include "clover/file_urls.hpp"
#include "clover/values.hpp"
#include "data/column_builder.hpp"
#include "data/white_space.hpp"
#include "expr/convert.hpp"
#include "expr/lift.hpp"
#include "operators/sequential.hpp"
#include "operators/watch.hpp"

namespace samovar::clover {
namespace {

std::vector<FileField> facts_of_file() {
  return {{{"source_name"}, [](const InputFile& file) { return constant_text(file.name); }},
          {{"source_timestamp", Type::Date},
           [](const InputFile& file) { return constant_column(Date{file.facts.modified}); }},
          {{"source_size", Type::Integer}, [](const InputFile& file) { return constant_column(file.facts.size); }}};
}

Expr trimmed_or_null(const Expr& text, Trim sides) {
  if (sides == Trim::None) return text;
  return lift(
      "trim", Purity::Total,
      [sides](const Text& value) -> std::optional<Text> {
        const std::string_view whole = value.view();
        if (!whole.empty() && !may_be_white_space(whole.front()) && !may_be_white_space(whole.back())) return value;
        const std::string_view rest = without_white_space(whole, sides);
        return rest.empty() ? std::nullopt : std::optional(Text(rest.data(), rest.size()));
      },
      text);
}

Expr auto_filled(const FieldMetadata& field, const FileRows& rows, const ValueSettings& settings) {
  const Schema raw = rows.raw_schema();
  const std::string kind = fold_case(field.auto_filling);
  const Type type = field.field().type;
  Expr value;
  if (kind == "default_value") return default_value(field, settings);
  if (kind == "errcode" || kind == "errtext" || kind == "sheet_name") return null_of(type);
  if (kind.ends_with("_row_count")) {
    const ColumnIndex number = kind.ends_with("source_row_count") ? rows.number_in_file() : rows.number_in_all();
    value = lift("from_zero", Purity::Total, [](int64_t from_one) { return from_one - 1; }, column_at(raw, number));
  }
  if (kind == "reader_timestamp" || kind == "row_timestamp") {
    const auto now = std::chrono::system_clock::now().time_since_epoch();
    value = constant(constant_column(Date{std::chrono::duration_cast<std::chrono::milliseconds>(now).count()}));
  }
  for (size_t i = 0; i < rows.file_fields.size(); ++i) {
    if (rows.file_fields[i].field.name == kind) value = column_at(raw, rows.columns.size() + i);
  }
  if (!value) throw unsupported("the auto_filling {} of the field {} is not supported", shown(kind), shown(field.name));
  return fit_value(convert(value, type, {}, settings), field, settings);
}

void log_rejects(NodeContext& node, const Stream& records) {
  const Stream rejects = node.rejects_of(records, {.first_error_only = true});
  node.record().rejects = rejects.id;
  const auto look = [&log = node.run().log, id = node.id()](uint64_t /*number*/, Watcher::Texts texts) {
    log.write(LogLevel::Basic, id, fmt::format("Skipped a record: {}", texts[0].value_or("")));
    return Watcher::Next::Continue;
  };
  watch(node, rejects,
        {.description = "log the bad records",
         .texts = {column_at(rejects.schema, records.schema.size() + 1)},
         .look = look});
}

}  // namespace

std::vector<const FieldMetadata*> fields_in_file(const Metadata& metadata) {
  std::vector<const FieldMetadata*> fields;
  for (const FieldMetadata& field : metadata.fields) {
    if (field.auto_filling.empty()) fields.push_back(&field);
  }
  if (fields.empty()) throw invalid("the record {} has no field to read", shown(metadata.name));
  return fields;
}

DelimitedText delimited_text(const Metadata& metadata, const ReaderOptions& options) {
  const std::vector<const FieldMetadata*> fields = fields_in_file(metadata);
  DelimitedText text{.charset = options.charset,
                     .skipped_records = static_cast<uint64_t>(std::max<int64_t>(options.skipped_records, 0))};
  for (const FieldMetadata* field : fields) {
    const FieldMetadata& ending =
        field == fields.back() && field->version == Version::V4 ? metadata.fields.back() : *field;
    if (ending.delimiters.empty()) {
      if (field == fields.back() && field->eof_as_delimiter)
        throw unsupported("a record that only the end of the file ends is not supported");
      throw invalid("the field {} of the record {} has no delimiter", shown(field->name), shown(metadata.name));
    }
    std::vector<std::string>& ends = text.syntax.field_ends.emplace_back();
    for (const std::string& end : ending.delimiters) {
      const std::string any = !end.empty() && delimited::line_end_size(end) == end.size() ? "\n" : end;
      if (std::ranges::count(ends, any) == 0) ends.push_back(any);
    }
    text.fields.push_back(field->field());
  }
  text.syntax.keeps_empty_lines = fields.size() == 1;
  text.syntax.needs_last_end = options.policy == DataPolicy::Strict && !fields.back()->eof_as_delimiter;
  return text;
}

Stream read_records(NodeContext& node, const ReaderOptions& options,
                    const std::function<Trim(const FieldMetadata&)>& sides, ReadFile read) {
  if (!options.incremental_file.empty())
    throw unsupported("incremental reading is not supported").at({.option = "incrementalFile"});
  const Metadata& metadata = node.output();
  const bool is_strict = options.policy == DataPolicy::Strict, is_limited = options.most_records > 0;
  FileRows rows{input_files(node, options.url), {}, facts_of_file()};
  if (is_strict && is_limited) rows.most_rows = options.most_records;
  for (const FieldMetadata* field : fields_in_file(metadata)) rows.columns.push_back({field->name});

  const Schema raw = rows.raw_schema();
  Fields fields({}, node.settings());
  ColumnIndex next = 0;
  for (const FieldMetadata& field : metadata.fields) {
    if (!field.auto_filling.empty()) {
      fields.append(field.field(), auto_filled(field, rows, node.settings()));
      continue;
    }
    fields.append(field.field(),
                  parse_value(trimmed_or_null(column_at(raw, next++), sides(field)), field, node.settings()));
  }
  Stream records = read_files(node, std::move(rows), fields, std::move(read)).rows;
  if (is_strict) return records;
  log_rejects(node, records);
  // Bad records do not count.
  return is_limited ? slice_rows(node, records, 0, options.most_records) : records;
}

}  // namespace samovar::clover
