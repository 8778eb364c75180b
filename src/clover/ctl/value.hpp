#pragma once

#include <unordered_map>

#include "base/error.hpp"
#include "clover/metadata.hpp"
#include "data/decimal.hpp"
#include "data/time/time_zone.hpp"

// Clover's two languages, TL and CTL2. docs/ctl.md describes them and how they run.
namespace samovar::clover::ctl {

enum class Language { Tl, Ctl2 };

enum class Kind : uint8_t {
  Null,
  Integer,  // The four numeric kinds, each wider than the one before.
  Long,
  Number,
  Decimal,
  String,
  Boolean,
  Date,
  Bytes,
  List,
  Map,
  Record,
  Symbol,  // A word such as `day` or `long`.
  Void,    // These two are only ever the types of expressions.
  Any,
};

constexpr bool is_numeric(Kind kind) { return kind >= Kind::Integer && kind <= Kind::Decimal; }
constexpr bool is_whole(Kind kind) { return kind == Kind::Integer || kind == Kind::Long; }
constexpr bool is_collection(Kind kind) { return kind >= Kind::List && kind <= Kind::Record; }
std::string_view kind_name(Kind kind);

struct Collection;

// Only the member for its kind counts. The others keep their memory, so that a variable seldom allocates.
struct Value {
  bool is_null() const { return kind == Kind::Null; }

  // An Integer wraps round. Also for a Boolean, a Date and a Symbol.
  void set_whole(Kind to, int64_t value) {
    kind = to;
    whole = to == Kind::Integer ? static_cast<int32_t>(value) : value;
  }
  void set_number(double value) {
    kind = Kind::Number;
    number = value;
  }
  void set_decimal(Decimal value) {
    kind = Kind::Decimal;
    decimal = std::move(value);
  }
  // Empty text or bytes, to append to.
  std::string& start_text(Kind to = Kind::String) {
    kind = to;
    text.clear();
    return text;
  }
  Collection& start_collection(Kind to);
  // Both then refer to one collection.
  void share(const Value& other);
  void copy(const Value& other);

  Kind kind = Kind::Null;
  int64_t whole = 0;
  double number = 0;
  std::string text;
  Decimal decimal;
  std::shared_ptr<Collection> collection;
};

// A list's items, a map's values in the order of insertion, or a record's fields.
struct Collection {
  // Throws when it passes the limit on a list's length.
  void resize(size_t size);
  Value& add();
  // Of a map.
  Value* find(const Value& key);
  Value& insert(const Value& key);
  void erase(const Value& key);
  void clear();

  std::vector<Value> items, keys;
  std::unordered_map<std::string, size_t> places;
  const Metadata* metadata = nullptr;
};

Value whole_value(Kind kind, int64_t value);
Value text_value(std::string_view text);
// What a variable holds before it is assigned.
Value zero_of(Kind kind);

// Of any numeric value. A fraction is cut.
int64_t to_whole(const Value& value);
double to_number(const Value& value);
Decimal to_decimal(const Value& value);
void convert_number(const Value& value, Kind to, Value& out);

// Of two values that are not null, and both numeric or of one kind: negative, zero or positive.
int compare(const Value& a, const Value& b);
// As Java's equals, so 1 is not 1L.
bool are_same(const Value& a, const Value& b);
// As Java's hashCode.
int32_t java_hash(const Value& value);
// As Clover hashes a field or, in 4.0, any value.
int32_t clover_hash(const Value& value, Kind declared, Version version);
// Appends to `out`. `null` is the text of a null.
void append_text(std::string& out, const Value& value, Language language, std::string_view null, const TimeZone& zone);

}  // namespace samovar::clover::ctl
