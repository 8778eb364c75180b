#include "formats/arrow/types.hpp"

#include <arrow/c/abi.h>

#include "base/error.hpp"
#include "base/json.hpp"
#include "base/strings.hpp"
#include "data/text.hpp"
#include "data/time/calendar.hpp"

namespace samovar {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Format, mask, decimal, group, currency, locale, zone, encoding, length, precision,
                                   trim, lenient_date, lenient_number)

namespace {

using Kind = ArrowField::Kind;
using Storage = ArrowField::Storage;

struct Shape {
  std::string_view prefix;
  Kind kind;
  size_t width = 0;
  Storage storage = Storage::Fixed;
};

// A duration is its count of units.
constexpr auto shapes = std::to_array<Shape>({
    {"n", Kind::Null},
    {"b", Kind::Boolean},
    {"c", Kind::Signed, 1},
    {"s", Kind::Signed, 2},
    {"i", Kind::Signed, 4},
    {"l", Kind::Signed, 8},
    {"C", Kind::Unsigned, 1},
    {"S", Kind::Unsigned, 2},
    {"I", Kind::Unsigned, 4},
    {"L", Kind::Unsigned, 8},
    {"e", Kind::Float, 2},
    {"f", Kind::Float, 4},
    {"g", Kind::Float, 8},
    {"d:", Kind::Decimal, 16},
    {"u", Kind::Text, 4, Storage::Offsets},
    {"U", Kind::Text, 8, Storage::Offsets},
    {"vu", Kind::Text, 16, Storage::Views},
    {"z", Kind::Bytes, 4, Storage::Offsets},
    {"Z", Kind::Bytes, 8, Storage::Offsets},
    {"vz", Kind::Bytes, 16, Storage::Views},
    {"w:", Kind::Bytes},
    {"tdD", Kind::Days, 4},
    {"tdm", Kind::WallTime, 8},
    {"ts", Kind::Instant, 8},
    {"tts", Kind::TimeOfDay, 4},
    {"ttm", Kind::TimeOfDay, 4},
    {"tt", Kind::TimeOfDay, 8},
    {"tD", Kind::Signed, 8},
    {"+l", Kind::List, 4, Storage::Offsets},
    {"+L", Kind::List, 8, Storage::Offsets},
    {"+w:", Kind::List},
    {"+m", Kind::Map, 4, Storage::Offsets},
    {"+s", Kind::Struct},
});

int64_t nanos_in(char unit) {
  if (unit == 's') return 1'000'000'000;
  if (unit == 'm') return nanos_per_milli;
  return unit == 'u' ? 1000 : 1;
}

std::string_view metadata_value(const char* metadata, std::string_view wanted) {
  const auto take_size = [&] { return load<int32_t>(std::exchange(metadata, metadata + sizeof(int32_t))); };
  const auto take_text = [&] {
    const size_t size = take_size();
    return std::string_view(std::exchange(metadata, metadata + size), size);
  };
  for (int32_t pairs = metadata == nullptr ? 0 : take_size(); pairs > 0; --pairs) {
    const std::string_view key = take_text(), value = take_text();
    if (key == wanted) return value;
  }
  return {};
}

Field parse_original(const std::string& name, std::string_view text) {
  const Json json = parse_json(text);
  if (json.at("version") != 1 || json.at("type").get<Type>() > Type::Map)
    throw unsupported("the column {} was written by a later version of Samovar", shown(name));
  Field field{name, json.at("type"), json.at("format"), {json.at("descending"), json.at("ignore_case")}};
  field.ordering.collation_locale = json.at("collation_locale");
  if (json.contains("collation_strength")) field.ordering.collation_strength = json["collation_strength"].get<int>();
  if (json.contains("unconverted")) field.unconverted = json["unconverted"].get<Format>();
  return field;
}

// Arrow knows the tz database's names and offsets, but not Java's aliases.
std::string arrow_zone(const TimeZone& zone) {
  if (zone.id().find('/') != std::string::npos) return zone.id();
  return zone.is_fixed() && zone.standard_offset() != 0 ? offset_text(zone.standard_offset(), ":") : "UTC";
}

void forget_original(ArrowField& field) {
  field.original.reset();
  std::ranges::for_each(field.children, forget_original);
  std::ranges::for_each(field.dictionary, forget_original);
}

// Kettle would pad a number that has a length and no mask with zeros.
std::string decimal_mask(int scale) {
  return scale > 0 && scale <= 2 * most_arrow_digits ? "0." + std::string(scale, '0') : "0";
}

constexpr int64_t first_day_of_year_1 = gregorian_day_number(1, 1, 1);

}  // namespace

ArrowField::ArrowField(std::string field_name, std::string format_text)
    : name(std::move(field_name)), format(std::move(format_text)) {
  const auto* shape =
      std::ranges::find_if(shapes, [&](const Shape& known) { return format.starts_with(known.prefix); });
  if (shape == shapes.end())
    throw unsupported("the column {} has the Arrow type {}, which is not supported", shown(name), shown(format));
  kind = shape->kind;
  width = shape->width;
  storage = shape->storage;
  const std::vector<std::string> numbers = split(format.substr(shape->prefix.size()), ",");
  const auto number = [&](size_t index, int64_t fallback) {
    return index < numbers.size() ? parse_integer(numbers[index]).value_or(fallback) : fallback;
  };
  if (shape->prefix.ends_with("w:")) width = number(0, 0);
  if (kind == Kind::Decimal) {
    precision = static_cast<int>(number(0, most_arrow_digits));
    scale = static_cast<int>(number(1, 0));
    width = number(2, 128) / 8;
  }
  if (format.starts_with('t')) nanos_per_unit = nanos_in(format[2]);
  if (kind == Kind::Instant && format.ends_with(':')) kind = Kind::WallTime;
}

ArrowField::ArrowField(const ArrowSchema& schema)
    : ArrowField(schema.name == nullptr ? "" : schema.name, schema.format) {
  children = arrow_fields(schema);
  if (schema.dictionary != nullptr) dictionary.emplace_back(*schema.dictionary).name = name;
  if (const std::string_view text = metadata_value(schema.metadata, arrow_metadata_key); !text.empty()) {
    // Another program may have changed the column and kept its metadata.
    Field field = parse_original(name, text);
    if (exact(field).kind == kind) original = std::move(field);
  }
}

ArrowField ArrowField::exact(const Field& field) {
  static constexpr std::array formats = {"u", "l", "g", "z", "b", "l", "z", "z", "z", "z"};
  ArrowField result(field.name, formats.at(static_cast<size_t>(field.storage())));
  result.original = field;
  return result;
}

ArrowField ArrowField::natural(const Field& field, const TimeZone& zone) {
  constexpr int usual_scale = 18;
  const int declared = field.format.precision;
  switch (field.type) {
    case Type::Integer:
      return {field.name, "l"};
    case Type::Number:
      return {field.name, "g"};
    case Type::Decimal:
      return {field.name, fmt::format("d:{},{}", most_arrow_digits,
                                      declared > 0 && declared < most_arrow_digits ? declared : usual_scale)};
    case Type::Boolean:
      return {field.name, "b"};
    case Type::Date:
      return {field.name, "tsm:" + arrow_zone(zone)};
    case Type::Timestamp:
      return {field.name, "tsu:" + arrow_zone(zone)};
    case Type::Binary:
      return {field.name, "z"};
    default:
      return {field.name, "u"};
  }
}

Field ArrowField::field() const {
  if (original) return *original;
  if (!dictionary.empty()) return dictionary.front().field();
  switch (kind) {
    case Kind::Boolean:
      return {name, Type::Boolean};
    case Kind::Signed:
      return {name, Type::Integer};
    case Kind::Unsigned:
      return {name, width == sizeof(uint64_t) ? Type::Decimal : Type::Integer};
    case Kind::Float:
      return {name, Type::Number};
    case Kind::Decimal:
      return {name, Type::Decimal, {.mask = decimal_mask(scale), .length = precision, .precision = scale}};
    case Kind::Bytes:
      return {name, Type::Binary};
    case Kind::Days:
      return {name, Type::Date, {.mask = "yyyy-MM-dd"}};
    case Kind::Instant:
    case Kind::WallTime:
      return {name, nanos_per_unit >= nanos_per_milli ? Type::Date : Type::Timestamp};
    default:
      return {name, Type::String};
  }
}

std::string ArrowField::original_as_json() const {
  const Ordering& ordering = original->ordering;
  Json json = {{"version", 1},
               {"type", original->type},
               {"format", original->format},
               {"descending", ordering.descending},
               {"ignore_case", ordering.ignore_case},
               {"collation_locale", ordering.collation_locale}};
  if (ordering.collation_strength) json["collation_strength"] = *ordering.collation_strength;
  if (original->unconverted) json["unconverted"] = *original->unconverted;
  return json_text(json);
}

std::vector<ArrowField> arrow_fields(const ArrowSchema& schema) {
  std::vector<ArrowField> fields;
  for (const ArrowSchema* child : std::span(schema.children, schema.n_children)) fields.emplace_back(*child);
  return fields;
}

std::vector<std::string> arrow_names(const ArrowSchema& schema) {
  std::vector<std::string> names;
  for (const ArrowSchema* child : std::span(schema.children, schema.n_children)) names.emplace_back(child->name);
  return names;
}

ArrowField file_column(const ArrowSchema& schema, size_t index) {
  ArrowField column(*schema.children[index]);
  forget_original(column);
  return column;
}

std::optional<int64_t> to_arrow_day(int64_t day) {
  if (day >= first_gregorian_day) return day;
  const CivilDate date = civil_date(day);
  if (date.year < 1) return day;
  const int64_t result = gregorian_day_number(date.year, date.month, date.day);
  return gregorian_date(result) == date ? std::optional(result) : std::nullopt;
}

std::optional<int64_t> from_arrow_day(int64_t day) {
  if (day >= first_gregorian_day || day < first_day_of_year_1) return day;
  const CivilDate date = gregorian_date(day);
  const int64_t result = day_number(date.year, date.month, date.day);
  return civil_date(result) == date ? std::optional(result) : std::nullopt;
}

}  // namespace samovar
