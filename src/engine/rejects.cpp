#include "engine/rejects.hpp"

#include <algorithm>

#include "base/strings.hpp"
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

// One row of the reject stream, with the errors that it tells of.
struct Reject {
  RowIndex row;
  std::span<const RowError> errors;
};

std::vector<Reject> list_rejects(std::span<const RowError> errors, size_t rows, const RejectFormat& format) {
  std::vector<Reject> rejects;
  for (RowIndex row = 0; row < rows; ++row) {
    size_t count = 0;
    while (count < errors.size() && errors[count].row == row) ++count;
    const auto told = errors.first(format.first_error_only ? std::min<size_t>(count, 1) : count);
    if (format.row_for_each_error && count > 0) {
      for (const RowError& error : told) rejects.push_back({row, {&error, 1}});
    } else if (count > 0 || format.with_good_rows) {
      rejects.push_back({row, told});
    }
    errors = errors.subspan(count);
  }
  return rejects;
}

}  // namespace

Batch rejected_rows(const Batch& subject, RowErrors errors, const RejectFormat& format, const Origins& origins) {
  std::ranges::stable_sort(errors.all(), {}, &RowError::row);
  const std::vector<Reject> rejects = list_rejects(errors.all(), subject.rows, format);
  Selection rows;
  ColumnBuilder<int64_t> counts(rejects.size());
  TextBuilder descriptions(rejects.size()), fields(rejects.size()), codes(rejects.size());
  for (const auto& [row, told] : rejects) {
    std::vector<std::string> messages, names, own_codes;
    for (const RowError& error : told) {
      messages.push_back(format.separator ? error.message : describe(error, subject, origins));
      if (!error.field.empty() && !format.without_fields) names.push_back(error.field);
      if (!error.code.empty()) own_codes.push_back(error.code);
    }
    counts.set(rows.size(), std::ssize(told));
    set_text(descriptions, rows.size(), join(messages, format.separator.value_or("; ")));
    set_text(fields, rows.size(), join(names, format.separator.value_or(", ")));
    set_text(codes, rows.size(), own_codes.empty() ? format.code : join(own_codes, format.separator.value_or(", ")));
    rows.push_back(row);
  }
  Batch batch = format.with_good_rows && rows.size() == subject.rows ? subject : subject.select(rows);
  batch.columns.insert(batch.columns.end(), {counts.finish(), descriptions.finish(), fields.finish(), codes.finish()});
  return batch;
}

Error first_row_error(const Batch& subject, const RowErrors& errors, const Origins& origins) {
  return invalid("{}", describe(*std::ranges::min_element(errors.all(), {}, &RowError::row), subject, origins));
}

}  // namespace samovar
