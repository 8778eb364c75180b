#include "connect/database/columns.hpp"

#include "data/masks/field_masks.hpp"

namespace samovar::db {
namespace {

Type decimal_type(int64_t digits, int scale) {
  if (digits <= 0) return Type::Decimal;
  if (scale <= 0) return digits <= 18 ? Type::Integer : Type::Decimal;
  return digits <= 15 && scale <= 15 ? Type::Number : Type::Decimal;
}

Type type_for(Storage storage, int64_t length, int scale) {
  switch (storage) {
    case Storage::Integer:
      return Type::Integer;
    case Storage::Bits:
      return length == 1 ? Type::Boolean : Type::Integer;
    case Storage::Decimal:
      return decimal_type(length, scale);
    case Storage::Real:
    case Storage::Money:
      return Type::Number;
    case Storage::Boolean:
      return Type::Boolean;
    case Storage::Year:
    case Storage::Day:
    case Storage::Time:
    case Storage::AnyTime:
      return Type::Date;
    case Storage::Timestamp:
    case Storage::ZonedTimestamp:
      return Type::Timestamp;
    case Storage::Binary:
      return Type::Binary;
    default:
      return Type::String;
  }
}

}  // namespace

ColumnInfo make_column(std::string name, Storage storage, int64_t length, int scale) {
  constexpr int64_t unlimited = 9'999'999;
  ColumnInfo column{{std::move(name), type_for(storage, length, scale)}, storage, scale};
  Field& field = column.field;
  if (storage == Storage::Integer) column.scale = 0;
  if (field.type == Type::String || is_numeric(field.type)) {
    field.format.length = length > 0 && length < unlimited ? static_cast<int>(length) : -1;
  }
  if (is_numeric(field.type)) field.format.precision = column.scale;
  return column;
}

ColumnInfo make_wide_integer(std::string name) {
  ColumnInfo column = make_column(std::move(name), Storage::Integer, 20);
  column.field.type = Type::Decimal;
  return column;
}

void adapt(Columns& columns, const Settings& settings) {
  for (ColumnInfo& column : columns) {
    Field& field = column.field;
    if (field.type == Type::Timestamp && !settings.has_timestamps) field.type = Type::Date;
    field.format.mask = initial_mask(field.type, settings.values);
  }
}

Schema schema_of(const Columns& columns) {
  Schema schema;
  for (const ColumnInfo& column : columns) schema.append(column.field);
  return schema;
}

}  // namespace samovar::db
