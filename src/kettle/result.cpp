#include "kettle/result.hpp"

#include <unordered_map>

#include "base/error.hpp"
#include "expr/fields.hpp"

namespace samovar::kettle {

Column ResultRow::value(ColumnIndex column, Type type, const ValueSettings& settings) const {
  if (column >= schema.size()) throw invalid("a result row has {} fields, and needs {}", schema.size(), column + 1);
  const Field& field = schema[column];
  const Column stored = batch.columns[column].constant_of(index);
  const Fields fields(schema, settings);
  return evaluate_constant(fields.as(type, {field, constant(stored)}));
}

std::string ResultRow::text(ColumnIndex column, const ValueSettings& settings) const {
  const Column text = value(column, Type::String, settings);
  return std::string(text.view<Text>()[0].view());
}

std::vector<std::string> ResultRow::texts(const ValueSettings& settings) const {
  std::vector<std::string> all;
  all.reserve(schema.size());
  for (ColumnIndex column = 0; column < schema.size(); ++column) all.push_back(text(column, settings));
  return all;
}

ResultRows::Part::Part(Schema fields, const Resources& resources)
    : schema(std::move(fields)), batches(RowLayout(schema.storage_types()), resources.memory, resources.spill_folder) {}

void ResultRows::Part::append(const Batch& batch) {
  // Origins are numbered within one transformation.
  batches.append({batch.rows, batch.columns});
  rows += batch.rows;
}

ResultRows::ResultRows(std::shared_ptr<const Part> part) {
  if (part->rows > 0) parts_.push_back(std::move(part));
}

ResultRows::ResultRows(const Schema& schema, const Batch& batch, const Resources& resources) {
  auto part = std::make_shared<Part>(schema, resources);
  part->append(batch);
  *this = ResultRows(std::move(part));
}

size_t ResultRows::size() const {
  size_t rows = 0;
  for (const auto& part : parts_) rows += part->rows;
  return rows;
}

void ResultRows::append(const ResultRows& rows) { parts_.insert(parts_.end(), rows.parts_.begin(), rows.parts_.end()); }

void ResultRows::for_each(const std::function<bool(const ResultRow&)>& visit) const {
  for (const auto& part : parts_) {
    for (size_t i = 0; i < part->batches.size(); ++i) {
      const Batch batch = part->batches.read(i);
      for (size_t row = 0; row < batch.rows; ++row) {
        if (!visit({part->schema, batch, row})) return;
      }
    }
  }
}

LineCounts& LineCounts::operator+=(const LineCounts& other) {
  input += other.input;
  output += other.output;
  read += other.read;
  written += other.written;
  updated += other.updated;
  rejected += other.rejected;
  deleted += other.deleted;
  files_retrieved += other.files_retrieved;
  return *this;
}

void Result::add_files(const std::vector<ResultFile>& more) {
  if (more.empty()) return;
  std::unordered_map<std::string_view, size_t> positions;
  files.reserve(files.size() + more.size());
  for (size_t i = 0; i < files.size(); ++i) positions.emplace(files[i].path, i);
  std::vector<std::pair<size_t, const ResultFile*>> replacements;
  for (const ResultFile& file : more) {
    const auto [known, is_new] = positions.emplace(file.path, files.size());
    if (is_new) {
      files.push_back(file);
    } else {
      replacements.emplace_back(known->second, &file);
    }
  }
  for (const auto& [position, file] : replacements) files[position] = *file;
}

void Result::add_log_text(const std::string& text) {
  constexpr size_t most_kept = 8192;
  if (!text.empty()) log_text = log_text.size() > most_kept ? text : text + log_text;
}

void Result::add(const Result& other) {
  errors += other.errors;
  lines += other.lines;
  rows.append(other.rows);
  add_files(other.files);
}

}  // namespace samovar::kettle
