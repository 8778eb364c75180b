#pragma once

#include <memory>
#include <span>
#include <vector>

#include "data/decimal.hpp"
#include "data/field.hpp"
#include "data/text.hpp"

namespace samovar {

using RowIndex = uint32_t;
using ColumnIndex = size_t;
using Selection = std::vector<RowIndex>;
// In a selection: a row of nulls.
constexpr RowIndex no_row = ~RowIndex{0};

// Keeps memory alive.
using Owner = std::shared_ptr<const void>;

// The C++ type of each Type's values is bool, int64_t, double, Date, Timestamp, Decimal or Text. Decimals, binary
// values, lists and maps are stored as Text.
template <class T>
inline constexpr Type type_of = Type::String;
template <>
inline constexpr Type type_of<bool> = Type::Boolean;
template <>
inline constexpr Type type_of<int64_t> = Type::Integer;
template <>
inline constexpr Type type_of<double> = Type::Number;
template <>
inline constexpr Type type_of<Date> = Type::Date;
template <>
inline constexpr Type type_of<Timestamp> = Type::Timestamp;
template <>
inline constexpr Type type_of<Decimal> = Type::Decimal;

template <class T>
using Stored = std::conditional_t<std::is_same_v<T, Decimal>, Text, T>;

constexpr bool is_stored_as_text(Type type) {
  return type == Type::String || type == Type::Decimal || type >= Type::Binary;
}

// Calls `visit.template operator()<T>()` with the C++ type of a Type's values.
template <class Visitor>
decltype(auto) with_value_type(Type type, Visitor&& visit) {
  switch (type) {
    case Type::Boolean:
      return visit.template operator()<bool>();
    case Type::Integer:
      return visit.template operator()<int64_t>();
    case Type::Number:
      return visit.template operator()<double>();
    case Type::Date:
      return visit.template operator()<Date>();
    case Type::Timestamp:
      return visit.template operator()<Timestamp>();
    case Type::Decimal:
      return visit.template operator()<Decimal>();
    default:
      return visit.template operator()<Text>();
  }
}

// The same for code that only moves values: T is bool, int64_t, Timestamp or Text.
template <class Visitor>
decltype(auto) with_storage_type(Type type, Visitor&& visit) {
  if (is_stored_as_text(type)) return visit.template operator()<Text>();
  if (type == Type::Boolean) return visit.template operator()<bool>();
  if (type == Type::Timestamp) return visit.template operator()<Timestamp>();
  return visit.template operator()<int64_t>();
}

// Typed access to a column, valid while the column lives.
template <class T>
struct ColumnView {
  const Stored<T>* values;
  const uint8_t* nulls;
  size_t value_mask, null_mask;  // 0 where one entry serves every row.

  bool is_null(size_t row) const { return nulls[row & null_mask] != 0; }
  // A null reads as zero, false or "". A null Decimal must not be read.
  decltype(auto) operator[](size_t row) const {
    if constexpr (std::is_same_v<T, Decimal>) {
      return Decimal::load(values[row & value_mask].view());
    } else {
      return values[row & value_mask];
    }
  }
};

// The immutable, shared values of one field in one batch. The batch knows how many there are. A constant is stored
// once and has any length, so it also serves as a single value.
class Column {
 public:
  // A constant null.
  explicit Column(Type type);
  Column() : Column(Type::String) {}

  Type type() const { return type_; }
  bool is_constant() const { return value_mask_ == 0; }
  bool may_have_nulls() const { return null_mask_ != 0 || *nulls_ != 0; }
  bool is_null(size_t row) const { return nulls_[row & null_mask_] != 0; }

  template <class T>
  ColumnView<T> view() const {
    return {static_cast<const Stored<T>*>(values_), nulls_, value_mask_, null_mask_};
  }
  // Keeps long text alive.
  const Owner& heap() const { return heap_; }

  // The rows from `first` on, without a copy.
  Column from_row(size_t first) const;
  // One row's value as a constant, without a copy.
  Column constant_of(size_t row) const;
  // The same bytes under a type that is stored alike, such as string and binary, or integer and date.
  Column as_type(Type type) const;

 private:
  friend class ColumnStorage;

  Type type_;
  const void* values_;
  const uint8_t* nulls_;
  size_t value_mask_ = 0, null_mask_ = 0;
  Owner owner_, heap_;
};

// `rows` may hold no_row.
Column gather(const Column& column, std::span<const RowIndex> rows);
// For each position, the row of `first` unless that is no_row, else the row of `second`.
Column gather_either(const Column& first, std::span<const RowIndex> first_rows, const Column& second,
                     std::span<const RowIndex> second_rows);

struct ColumnPart {
  Column column;
  size_t rows;
};
Column concatenate(Type type, std::span<const ColumnPart> parts);

}  // namespace samovar
