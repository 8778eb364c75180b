#include "data/column.hpp"

#include "base/vectorised.hpp"
#include "data/bulk_builder.hpp"

namespace samovar {
namespace {

alignas(Timestamp) constexpr std::array<char, sizeof(Text) + Buffer::padding> zeros{};
constexpr uint8_t always_null = 1;

template <class T>
void copy_row(ColumnBuilder<T>& out, size_t position, const ColumnView<T>& from, RowIndex row) {
  if (row == no_row || from.is_null(row)) {
    out.set_null(position);
  } else {
    out.set(position, from[row]);
  }
}

template <class T>
void copy_rows(const T* from, std::span<const RowIndex> rows, T* out) {
#pragma GCC unroll 4
  for (const RowIndex row : rows) *out++ = from[row];
}

}  // namespace

Column::Column(Type type) : type_(type), values_(zeros.data()), nulls_(&always_null) {}

Column Column::from_row(size_t first) const {
  const size_t width = with_storage_type(type_, []<class T> { return sizeof(T); });
  Column rest = *this;
  rest.values_ = static_cast<const char*>(values_) + ((first & value_mask_) * width);
  rest.nulls_ += first & null_mask_;
  return rest;
}

Column Column::constant_of(size_t row) const {
  Column constant = from_row(row);
  constant.value_mask_ = constant.null_mask_ = 0;
  return constant;
}

Column Column::as_type(Type type) const {
  Column same = *this;
  same.type_ = type;
  return same;
}

Column gather(const Column& column, std::span<const RowIndex> rows) {
  if (column.is_constant() && column.is_null(0)) return column;
  const bool has_missing_rows = vectorised([rows] {
    RowIndex any = 0;
    for (const RowIndex row : rows) any |= row;
    return any == no_row;
  });
  if (column.is_constant() && !has_missing_rows) return column;
  return with_storage_type(column.type(), [&]<class T> {
    const ColumnView<T> from = column.view<T>();
    BulkBuilder<T> out(rows.size(), column.type());
    out.keep(column.heap());
    if (has_missing_rows) {
      for (size_t i = 0; i < rows.size(); ++i) copy_row(out, i, from, rows[i]);
    } else {
      copy_rows(from.values, rows, out.values());
      if (column.may_have_nulls()) copy_rows(from.nulls, rows, out.nulls());
    }
    return out.finish();
  });
}

Column gather_either(const Column& first, std::span<const RowIndex> first_rows, const Column& second,
                     std::span<const RowIndex> second_rows) {
  return with_storage_type(first.type(), [&]<class T> {
    const std::array from = {first.view<T>(), second.view<T>()};
    const std::array rows = {first_rows, second_rows};
    ColumnBuilder<T> out(first_rows.size(), first.type());
    out.keep(first.heap());
    out.keep(second.heap());
    for (size_t i = 0; i < first_rows.size(); ++i) {
      const size_t side = first_rows[i] == no_row ? 1 : 0;
      copy_row(out, i, from[side], rows[side][i]);
    }
    return out.finish();
  });
}

Column concatenate(Type type, std::span<const ColumnPart> parts) {
  if (parts.size() == 1) return parts.front().column;
  size_t total = 0;
  for (const ColumnPart& part : parts) total += part.rows;
  return with_storage_type(type, [&]<class T> {
    ColumnBuilder<T> out(total, type);
    size_t position = 0;
    for (const ColumnPart& part : parts) {
      const ColumnView<T> from = part.column.template view<T>();
      out.keep(part.column.heap());
      for (RowIndex row = 0; row < part.rows; ++row) copy_row(out, position++, from, row);
    }
    return out.finish();
  });
}

}  // namespace samovar
