#include "data/batch.hpp"

namespace samovar {
namespace {

template <class Change>
Batch map_columns(const Batch& batch, size_t rows, const Change& change) {
  Batch result{rows, {}, change(batch.origins)};
  result.columns.reserve(batch.columns.size());
  for (const Column& column : batch.columns) result.columns.push_back(change(column));
  return result;
}

}  // namespace

Batch Batch::select(std::span<const RowIndex> selection) const {
  return map_columns(*this, selection.size(), [&](const Column& column) { return gather(column, selection); });
}

Batch Batch::slice(size_t first, size_t count) const {
  return map_columns(*this, count, [&](const Column& column) { return column.from_row(first); });
}

size_t Batch::value_bytes() const {
  size_t bytes = 0;
  for (const Column& column : columns) {
    if (!is_stored_as_text(column.type())) {
      bytes += rows * with_storage_type(column.type(), []<class T> { return sizeof(T); });
      continue;
    }
    const ColumnView<Text> values = column.view<Text>();
    if (column.is_constant()) {
      bytes += rows * values[0].size();
      continue;
    }
    for (const Text& value : std::span(values.values, rows)) bytes += value.size();
  }
  return bytes;
}

Batch concatenate(std::span<const Batch> batches) {
  const auto joined = [&](const auto& column_of) {
    std::vector<ColumnPart> parts;
    for (const Batch& batch : batches) parts.push_back({column_of(batch), batch.rows});
    return concatenate(parts.front().column.type(), parts);
  };
  Batch result{0, {}, joined([](const Batch& batch) { return batch.origins; })};
  for (const Batch& batch : batches) result.rows += batch.rows;
  for (ColumnIndex i = 0; i < batches.front().columns.size(); ++i) {
    result.columns.push_back(joined([i](const Batch& batch) { return batch.columns[i]; }));
  }
  return result;
}

Selection rows_where(const Column& condition, size_t rows, bool wanted) {
  const ColumnView<bool> values = condition.view<bool>();
  Selection selection(rows);
  size_t count = 0;
  for (RowIndex row = 0; row < rows; ++row) {
    selection[count] = row;
    count += values[row] == wanted ? 1 : 0;
  }
  selection.resize(count);
  return selection;
}

}  // namespace samovar
