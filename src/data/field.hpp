#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace samovar {

enum class Type { String, Integer, Number, Decimal, Boolean, Date, Timestamp, Binary, List, Map };

// "string", "integer", ...
std::string_view type_name(Type type);
constexpr bool is_numeric(Type type) { return type == Type::Integer || type == Type::Number || type == Type::Decimal; }
constexpr bool is_temporal(Type type) { return type == Type::Date || type == Type::Timestamp; }

enum class Trim { None, Left, Right, Both };

// How a field's values are read from text and written as text. An empty member means the dialect's default.
struct Format {
  std::string mask;
  std::string decimal, group, currency;
  std::string locale, zone;
  std::string encoding;  // Between text and binary.
  int length = -1, precision = -1;
  Trim trim = Trim::None;
  bool lenient_date = false;    // 32 January is 1 February.
  bool lenient_number = false;  // Text after a number is ignored.

  bool operator==(const Format&) const = default;
};

// How a field's values compare. Sort rows sets it, and later merges and groups follow it.
struct Ordering {
  bool descending = false;
  bool ignore_case = false;
  std::optional<int> collation_strength;  // 0 primary to 3 identical. Unset compares UTF-16 units.
  std::string collation_locale;

  bool operator==(const Ordering&) const = default;
};

struct Field {
  std::string name;
  Type type = Type::String;
  Format format;
  Ordering ordering;
  // Kettle's lazy conversion: the column holds the text as it was read, in this format, and a value is converted
  // only where a step reads it.
  std::optional<Format> unconverted;

  // The type of the field's column.
  Type storage() const { return unconverted ? Type::String : type; }
};

}  // namespace samovar
