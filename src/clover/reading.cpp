#include "clover/reading.hpp"

#include "base/secrets.hpp"
#include "clover/file_urls.hpp"
#include "clover/incremental_files.hpp"
#include "clover/values.hpp"
#include "data/column_builder.hpp"
#include "expr/convert.hpp"
#include "expr/functions/compare.hpp"
#include "expr/functions/logic.hpp"
#include "expr/functions/text.hpp"
#include "expr/lift.hpp"
#include "operators/project.hpp"
#include "operators/sequential.hpp"
#include "operators/watch.hpp"

namespace samovar::clover {
namespace {

std::vector<FileField> facts_of_file() {
  return {{{"source_name"}, [](const InputFile& file) { return constant_text(without_secrets(file.name)); }},
          {{"source_timestamp", Type::Date},
           [](const InputFile& file) { return constant_column(Date{file.facts.modified}); }},
          {{"source_size", Type::Integer}, [](const InputFile& file) { return constant_column(file.facts.size); }}};
}

Expr auto_filled(const FieldMetadata& field, const FileRows& rows, const Expr& sheet_name,
                 const ValueSettings& settings) {
  const Schema raw = rows.raw_schema();
  const std::string kind = fold_case(field.auto_filling);
  const Type type = field.field().type;
  Expr value = kind == "sheet_name" ? sheet_name : nullptr;
  if (kind == "default_value") return default_value(field, settings);
  if (kind == "errcode" || kind == "errtext" || (kind == "sheet_name" && !value)) return null_of(type);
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

ErrorFields usual_error_fields(const BadRecord& bad, Version version) {
  if (version == Version::V23)
    return {{bad.number, bad.text, bad.message}, "the record's number, the value and the message"};
  return {{bad.number, from_one(bad.field), bad.original, bad.message, bad.file},
          "the record's number, the field's number, the record, the message and perhaps the file",
          1};
}

// `bad` has the record's fields, its number, its file's name and RecordSource::originals.
void emit_errors(NodeContext& node, const Metadata& metadata, const Stream& bad, const RecordSource& source) {
  const size_t first = metadata.fields.size(), errors = bad.schema.size() - 4;
  const auto column = [&](size_t index) { return column_at(bad.schema, index); };
  const Expr field = fn::position_in(column(errors + 2), metadata.schema().names());
  std::vector<Expr> texts;
  for (size_t index = first + 3; index < errors; ++index) texts.push_back(column(index));
  const BadRecord record{
      column(first),      column(first + 1), field,
      column(errors + 2), column(first + 2), text_of_field(metadata, field, texts, column(first + 2)),
      column(errors + 1)};
  node.emit(
      1, error_records(node, 1, bad,
                       source.error_fields ? source.error_fields(record) : usual_error_fields(record, node.version())));
}

uint64_t count_or(int64_t count, uint64_t otherwise) { return count > 0 ? count : otherwise; }

}  // namespace

std::vector<const FieldMetadata*> fields_in_file(const Metadata& metadata) {
  std::vector<const FieldMetadata*> fields;
  for (const FieldMetadata& field : metadata.fields) {
    if (field.auto_filling.empty()) fields.push_back(&field);
  }
  if (fields.empty()) throw invalid("the record {} has no field to read", shown(metadata.name));
  return fields;
}

Expr from_one(const Expr& place) {
  return lift("add", Purity::Total, [](int64_t from_zero) { return from_zero + 1; }, place);
}

Expr text_of_field(const Metadata& metadata, const Expr& field, std::span<const Expr> texts, Expr otherwise) {
  const std::vector<const FieldMetadata*> fields = fields_in_file(metadata);
  for (size_t i = 0; i < texts.size(); ++i) {
    const Expr is_it = fn::compare(fn::Relation::Equal, field, fn::integer(fields[i] - metadata.fields.data()));
    otherwise = choose(is_it, texts[i], otherwise);
  }
  return otherwise;
}

Stream error_records(NodeContext& node, size_t port, const Stream& bad, const ErrorFields& errors) {
  const Metadata& record = node.output(port);
  const size_t count = record.fields.size();
  Fields fields({}, node.settings());
  for (size_t i = 0; i < std::min(count, errors.values.size()); ++i) {
    const bool wants_bytes = record.fields[i].type == FieldType::Byte && errors.values[i]->type == Type::String;
    const Expr value = wants_bytes ? fn::as_binary(errors.values[i]) : errors.values[i];
    if (value->type == record.fields[i].field().type) fields.append(record.fields[i].field(), value);
  }
  if (fields.size() != count || count + errors.optional < errors.values.size())
    throw invalid("the record {} on its error port must have these fields: {}", shown(record.name), errors.description);
  return project(node, bad, fields);
}

Stream drop_bad_records(NodeContext& node, const ReaderOptions& options, const Stream& records) {
  const Stream rejects = node.rejects_of(records, {.first_error_only = true});
  node.record().rejects = rejects.id;
  const bool is_controlled = options.policy == DataPolicy::Controlled;
  const uint64_t most = is_controlled && options.most_errors >= 0 ? options.most_errors : UINT64_MAX;
  const auto look = [&log = node.run().log, id = node.id(), most](uint64_t number, Watcher::Texts texts) {
    if (number > most)
      throw invalid("more than the {} bad records that maxErrorCount allows\n  The last: {}", most,
                    texts[0].value_or(""));
    log.write(LogLevel::Basic, id, fmt::format("Skipped a record: {}", texts[0].value_or("")));
    return Watcher::Next::Continue;
  };
  return watch(node, rejects,
               {.description = "log the bad records",
                .texts = {column_at(rejects.schema, rejects.schema.size() - 3)},
                .look = look});
}

Stream read_records(NodeContext& node, const ReaderOptions& options, const Metadata& metadata, RecordSource source) {
  std::optional<IncrementalFiles> incremental;
  if (!options.incremental_file.empty() || !options.incremental_key.empty()) incremental.emplace(node, options);
  const bool is_strict = options.policy == DataPolicy::Strict;
  FileRows rows{.files = source.files ? *source.files : input_files(node, options.url),
                .columns = std::move(source.columns),
                .file_fields = facts_of_file(),
                .most_rows = count_or(is_strict ? options.most_records : 0, INT64_MAX),
                .skipped_in_file = count_or(source.skips_headers ? 0 : options.skipped_in_file, 0),
                .skipped_rows = count_or(options.skipped_records, 0),
                .most_rows_in_file = count_or(options.most_in_file, INT64_MAX)};
  Fields fields({}, node.settings());
  auto next = source.values.begin();
  for (const FieldMetadata& field : metadata.fields)
    fields.append(field.field(),
                  field.auto_filling.empty() ? *next++ : auto_filled(field, rows, source.sheet_name, node.settings()));
  const bool reports = options.policy == DataPolicy::Controlled && !source.originals.empty();
  if (reports) {
    const Schema raw = rows.raw_schema();
    source.originals.insert(source.originals.begin(),
                            {column_at(raw, rows.number_in_file()), column_at(raw, rows.columns.size())});
    for (const Expr& value : source.originals) fields.append({"original", value->type}, value);
  }
  ReadFile read = incremental ? incremental->reading(rows, source) : source.read;
  Stream records = read_files(node, std::move(rows), fields, std::move(read)).rows;
  if (incremental) incremental->keep_positions(records);
  if (is_strict) return records;
  const Stream bad = drop_bad_records(node, options, records);
  if (reports) {
    emit_errors(node, metadata, bad, source);
    Fields own = node.fields(records);
    while (own.size() > metadata.fields.size()) own.remove(own.size() - 1);
    records = project(node, records, own);
  }
  // Bad records do not count.
  return options.most_records > 0 ? slice_rows(node, records, 0, options.most_records) : records;
}

Stream read_records(NodeContext& node, const ReaderOptions& options,
                    const std::function<Trim(const FieldMetadata&)>& sides, ReadFile read) {
  const std::vector<const FieldMetadata*> fields = fields_in_file(node.output());
  RecordSource source{.read = std::move(read)};
  for (const FieldMetadata* field : fields) source.columns.push_back({field->name});
  const Schema texts(source.columns);
  for (const FieldMetadata* field : fields)
    source.values.push_back(
        parse_value(column_at(texts, source.values.size()), *field, node.settings(), sides(*field)));
  return read_records(node, options, node.output(), std::move(source));
}

}  // namespace samovar::clover
