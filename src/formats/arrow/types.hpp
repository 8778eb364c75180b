#pragma once

#include "data/schema.hpp"
#include "data/time/time_zone.hpp"

struct ArrowSchema;

namespace samovar {

// A field of an Arrow schema.
struct ArrowField {
  enum class Kind {
    Null,
    Boolean,
    Signed,
    Unsigned,
    Float,
    Decimal,
    Text,
    Bytes,
    Days,
    Instant,
    WallTime,  // A timestamp without a zone.
    TimeOfDay,
    List,
    Map,
    Struct,
  };
  enum class Storage { Fixed, Offsets, Views };

  // `format` is a format string of the C Data Interface, such as "d:38,2". Throws for one that is not supported.
  ArrowField(std::string name, std::string format);
  explicit ArrowField(const ArrowSchema& schema);
  // The form that holds every value of the field as the engine does, for another engine to read.
  static ArrowField exact(const Field& field);
  // The type that pandas, Polars and DuckDB expect. It may not hold every decimal or timestamp.
  static ArrowField natural(const Field& field, const TimeZone& zone);

  // The field that its values become. Lists, maps and structs become JSON text.
  Field field() const;
  // For an exact form.
  std::string original_as_json() const;

  std::string name, format;
  Kind kind = Kind::Null;
  Storage storage = Storage::Fixed;
  size_t width = 0;  // The bytes of a value or of an offset, or the items of a list of fixed size.
  int precision = 0, scale = 0;
  int64_t nanos_per_unit = 0;
  bool is_nullable = true;
  bool rounds = false;  // On export, digits of a fraction or a time of day that have no room do not fail the row.
  std::optional<TimeZone> zone;  // On export, for its days in place of the run's.
  std::vector<ArrowField> children;
  std::vector<ArrowField> dictionary;  // If it has one, this field holds indices into it.
  std::optional<Field> original;       // Of an exact form.
};

constexpr std::string_view arrow_metadata_key = "samovar";
constexpr int most_arrow_digits = 38;

std::vector<ArrowField> arrow_fields(const ArrowSchema& schema);
std::vector<std::string> arrow_names(const ArrowSchema& schema);
// One of its fields, and never an exact form, whose bytes the engine would trust.
ArrowField file_column(const ArrowSchema& schema, size_t index);

// Arrow's calendar is Gregorian in all years, and Java's is Julian before 1582. These two keep a date's year, month and
// day. Empty for the few days that the other calendar lacks.
std::optional<int64_t> to_arrow_day(int64_t day);
std::optional<int64_t> from_arrow_day(int64_t day);

}  // namespace samovar
