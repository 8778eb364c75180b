#pragma once

#include <variant>

#include "clover/ctl/environment.hpp"
#include "data/column_builder.hpp"

// Values on their way into and out of columns and fields.
namespace samovar::clover::ctl {

// Of the items, for a list or a map.
Kind item_kind(const FieldMetadata& field);
Kind kind_of(const FieldMetadata& field);
Type column_type(Kind kind);

// `items` is the kind of the value, or of the values in it.
void load_value(const Column& column, size_t row, Kind items, Value& out);

// Makes a column of up to `capacity` values of one kind.
class ValueWriter {
 public:
  ValueWriter(Kind kind, Kind items, size_t capacity);

  void set(size_t row, const Value& value);
  Column finish();

 private:
  Kind items_;
  std::variant<ColumnBuilder<int64_t>, ColumnBuilder<double>, ColumnBuilder<bool>, ColumnBuilder<Decimal>, TextBuilder>
      builder_;
};

Column constant_of(const Value& value, Kind kind, Kind items);

// A record whose fields are null or, where they may not be, their defaults or zeros.
Value blank_record(const Metadata& metadata, const Environment& environment);

// Stores a value as the field holds it. TL converts to and from text here.
void fit_into(const FieldMetadata& field, const Value& value, Value& out, const Environment& environment);
// These two go by the field's format.
void write_field(const FieldMetadata& field, const Value& value, Value& out, const Environment& environment);
void read_field(const FieldMetadata& field, std::string_view text, Value& out, const Environment& environment);

// `key` is a name or a position. Throws if there is no such field.
size_t field_position(const Metadata& metadata, const Value& key);

// Throws if the key is not a position below `size`.
size_t index_in(const Value& key, size_t size);
// Of a list, a map or a record. A key that a map lacks gives null.
const Value& item_of(const Value& container, const Value& key);

// For each field of `from` that `to` has too, by name and then ignoring case, the two positions.
std::vector<std::pair<size_t, size_t>> fields_in_common(const Metadata& from, const Metadata& to);

}  // namespace samovar::clover::ctl
