#include "engine/rejects.hpp"

#include <algorithm>

#include "data/column_builder.hpp"

namespace samovar {
namespace {

// `"orders.csv", line 12, field "price": "12O" is not a number`
std::string describe(const RowError& error, const Batch& subject, const Origins& origins) {
  std::string place;
  if (!subject.origins.is_null(error.row)) place = origins.describe(subject.origins.view<int64_t>()[error.row]);
  if (!error.field.empty()) place += fmt::format("{}field \"{}\"", place.empty() ? "" : ", ", error.field);
  return place.empty() ? error.message : place + ": " + error.message;
}

void set_text(TextBuilder& column, size_t row, const std::string& text) {
  if (text.empty()) {
    column.set_null(row);
  } else {
    column.set(row, text);
  }
}

}  // namespace

Batch rejected_rows(const Batch& subject, RowErrors errors, const RejectFormat& format, const Origins& origins) {
  std::vector<RowError>& all = errors.all();
  std::ranges::stable_sort(all, {}, &RowError::row);
  Selection rows = format.with_good_rows ? RowErrors().survivors(subject.rows) : Selection();
  for (const RowError& error : all) {
    if (!format.with_good_rows && (rows.empty() || rows.back() != error.row)) rows.push_back(error.row);
  }
  ColumnBuilder<int64_t> counts(rows.size());
  TextBuilder descriptions(rows.size()), fields(rows.size());
  auto next = all.begin();
  for (size_t i = 0; i < rows.size(); ++i) {
    int64_t count = 0;
    std::string description, field;
    for (; next != all.end() && next->row == rows[i]; ++next) {
      if (count > 0 && format.first_error_only) continue;
      description += (count++ > 0 ? "; " : "") + describe(*next, subject, origins);
      if (!next->field.empty()) field += (field.empty() ? "" : ", ") + next->field;
    }
    counts.set(i, count);
    set_text(descriptions, i, description);
    set_text(fields, i, field);
  }
  Batch batch = format.with_good_rows ? subject : subject.select(rows);
  const Column code = format.code.empty() ? Column(Type::String) : constant_text(format.code);
  batch.columns.insert(batch.columns.end(), {counts.finish(), descriptions.finish(), fields.finish(), code});
  return batch;
}

Error first_row_error(const Batch& subject, const RowErrors& errors, const Origins& origins) {
  return invalid("{}", describe(*std::ranges::min_element(errors.all(), {}, &RowError::row), subject, origins));
}

}  // namespace samovar
