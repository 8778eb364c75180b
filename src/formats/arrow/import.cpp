#include "formats/arrow/import.hpp"

#include <arrow/c/abi.h>
#include <fast_float/fast_float.h>

#include <charconv>

#include "base/error.hpp"
#include "base/strings.hpp"
#include "data/column_builder.hpp"
#include "data/small_decimal.hpp"
#include "data/time/calendar.hpp"
#include "data/value_text.hpp"
#include "formats/utf8_check.hpp"

namespace samovar {
namespace {

using Kind = ArrowField::Kind;
using Storage = ArrowField::Storage;

bool bit_at(const void* bits, size_t index) {
  return (static_cast<const uint8_t*>(bits)[index / 8] >> (index % 8) & 1) != 0;
}

double from_half(uint16_t bits) {
  const int exponent = bits >> 10 & 31, fraction = bits & 1023;
  double size = exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(fraction + 1024, exponent - 25);
  if (exponent == 31) size = fraction == 0 ? INFINITY : NAN;
  return bits >> 15 != 0 ? -size : size;
}

// By its shortest digits, as PDI does, so that 0.1 does not become 0.10000000149.
double widened(float value) {
  std::array<char, 32> text{};
  double result = value;
  if (std::isfinite(value))
    fast_float::from_chars(text.data(), std::to_chars(text.begin(), text.end(), value).ptr, result);
  return result;
}

Decimal from_256_bits(const char* bytes, int32_t scale) {
  const Decimal word(Int128{1} << 64);
  Decimal value(load<Int128>(bytes + 16));
  for (const size_t at : {8, 0}) value = value * word + Decimal(load<uint64_t>(bytes + at));
  return value.shift(-scale);
}

std::string time_of_day(int64_t nanos) {
  const std::string text = plain_text(constant_column(Timestamp{nanos}), 0);
  const size_t start = text.find('T') + 1;
  return text.substr(start, text.size() - start - 1);
}

// Some rows of one array.
class Slice {
 public:
  Slice(const ArrowField& field, const ArrowArray& array, size_t first, size_t rows, const TimeZone& zone)
      : field_(field), array_(array), start_(array.offset + first), rows_(rows), zone_(zone) {
    if (array.null_count != 0 && array.n_buffers > 0) validity_ = array.buffers[0];
  }

  Column column() const {
    const Type type = field_.field().storage();
    if (rows_ == 0) return Column(type);
    if (!field_.dictionary.empty()) return gather(dictionary(), indices());
    switch (field_.kind) {
      case Kind::Null:
        return Column(type);
      case Kind::Boolean:
        return each<bool>([&](size_t row) { return bit_at(array_.buffers[1], start_ + row); });
      case Kind::Signed:
      case Kind::Unsigned:
        if (type == Type::Decimal) return each<Decimal>([&](size_t row) { return Decimal(at<uint64_t>(row)); });
        return with_integers([&](auto read) { return each<int64_t>(read); }).as_type(type);
      case Kind::Float:
        if (field_.width == 2) return each<double>([&](size_t row) { return from_half(at<uint16_t>(row)); });
        if (field_.width == 4) return each<double>([&](size_t row) { return widened(at<float>(row)); });
        return each<double>([&](size_t row) { return at<double>(row); });
      case Kind::Decimal:
        return decimals();
      case Kind::Text:
      case Kind::Bytes:
        return type == Type::Timestamp ? stored_timestamps() : texts(type);
      case Kind::Days:
        return each<Date>([&](size_t row) { return zone_.from_wall(java_day(at<int32_t>(row)) * millis_per_day); });
      case Kind::Instant:
      case Kind::WallTime:
        return type == Type::Date ? dates() : timestamps();
      case Kind::TimeOfDay:
        return with_integers([&](auto read) {
          return each<Text>([&](size_t row) { return time_of_day(read(row) * field_.nanos_per_unit); });
        });
      default:
        return as_json();
    }
  }

  Column dictionary() const {
    return Slice(field_.dictionary.front(), *array_.dictionary, 0, array_.dictionary->length, zone_).column();
  }

  Selection indices() const {
    Selection indices(rows_);
    with_integers([&](auto read) {
      for (size_t row = 0; row < rows_; ++row) indices[row] = is_null(row) ? no_row : static_cast<RowIndex>(read(row));
    });
    // Adding one turns no_row into 0.
    RowIndex highest = 0;
    for (const RowIndex index : indices) highest = std::max(highest, index + 1);
    if (highest > array_.dictionary->length) throw invalid("the column {} is damaged", shown(field_.name));
    return indices;
  }

 private:
  bool is_null(size_t row) const { return validity_ != nullptr && !bit_at(validity_, start_ + row); }
  const char* place(size_t row, size_t width) const {
    return static_cast<const char*>(array_.buffers[1]) + ((start_ + row) * width);
  }
  template <class T>
  T at(size_t row) const {
    return load<T>(place(row, sizeof(T)));
  }
  // Where a row's bytes or items start.
  size_t offset(size_t row) const {
    if (field_.storage == Storage::Fixed) return (start_ + row) * field_.width;
    return field_.width == 4 ? at<int32_t>(row) : at<int64_t>(row);
  }

  template <class T, class Read>
  Column each(const Read& read, Type type = type_of<T>, const Owner& kept = {}) const {
    ColumnBuilder<T> builder(rows_, type);
    builder.keep(kept);
    if (validity_ == nullptr) {
      for (size_t row = 0; row < rows_; ++row) builder.set(row, read(row));
    } else {
      for (size_t row = 0; row < rows_; ++row) is_null(row) ? builder.set_null(row) : builder.set(row, read(row));
    }
    return builder.finish();
  }

  template <class T>
  struct IntegerReader {
    const char* values;
    int64_t operator()(size_t row) const { return static_cast<int64_t>(load<T>(values + (row * sizeof(T)))); }
  };

  template <class Use>
  std::invoke_result_t<Use, IntegerReader<int64_t>> with_integers(const Use& use) const {
    const char* values = place(0, field_.width);
    const bool is_signed = field_.kind != Kind::Unsigned;
    if (field_.width == 1) return is_signed ? use(IntegerReader<int8_t>{values}) : use(IntegerReader<uint8_t>{values});
    if (field_.width == 2)
      return is_signed ? use(IntegerReader<int16_t>{values}) : use(IntegerReader<uint16_t>{values});
    if (field_.width == 4)
      return is_signed ? use(IntegerReader<int32_t>{values}) : use(IntegerReader<uint32_t>{values});
    return use(IntegerReader<int64_t>{values});
  }

  Column decimals() const {
    const int32_t scale = field_.scale;
    if (std::abs(scale) > Decimal::max_digits) throw invalid("the column {} has no valid scale", shown(field_.name));
    if (field_.width == 32) return each<Decimal>([&](size_t row) { return from_256_bits(place(row, 32), scale); });
    if (field_.width < 16) {
      return with_integers([&](auto read) {
        return each<Decimal>([&](size_t row) { return SmallDecimal{read(row), scale}.stored(); });
      });
    }
    bool are_small = true;
    for (size_t row = 0; row < rows_; ++row) are_small &= at<Int128>(row) == static_cast<int64_t>(at<Int128>(row));
    if (!are_small) return each<Decimal>([&](size_t row) { return Decimal(at<Int128>(row), scale); });
    return each<Decimal>([&](size_t row) { return SmallDecimal{load<int64_t>(place(row, 16)), scale}.stored(); });
  }

  std::string_view bytes(size_t row) const {
    if (field_.storage != Storage::Views) {
      const auto* data = static_cast<const char*>(array_.buffers[field_.storage == Storage::Fixed ? 1 : 2]);
      return {data + offset(row), offset(row + 1) - offset(row)};
    }
    const char* view = place(row, field_.width);
    const size_t size = load<uint32_t>(view);
    if (size <= Text::inline_capacity) return {view + 4, size};
    return {static_cast<const char*>(array_.buffers[2 + load<int32_t>(view + 8)]) + load<int32_t>(view + 12), size};
  }

  Column texts(Type type) const {
    if (field_.storage == Storage::Views) return each<Text>([&](size_t row) { return bytes(row); }, type);
    // One copy for all rows, as a Text needs padding after it.
    const size_t base = offset(0);
    const auto copy = std::make_shared<Buffer>(offset(rows_) - base);
    if (copy->size() > INT32_MAX) return each<Text>([&](size_t row) { return bytes(row); }, type);
    std::copy_n(bytes(0).data(), copy->size(), copy->data());
    copy->data()[copy->size()] = 0;
    bool splits_a_character = false;
    Column column = each<Text>(
        [&](size_t row) {
          const size_t start = offset(row), size = offset(row + 1) - start;
          splits_a_character |= (copy->data()[start - base] & 0xC0) == 0x80;
          return Text(copy->data() + (start - base), size);
        },
        type, copy);
    if (field_.kind == Kind::Text && (splits_a_character || valid_utf8_size(copy->view()) != copy->size()))
      throw invalid("the column {} holds text that is not UTF-8", shown(field_.name));
    return column;
  }

  Column stored_timestamps() const {
    return each<Timestamp>([&](size_t row) {
      if (bytes(row).size() != sizeof(Timestamp)) throw invalid("the column {} is damaged", shown(field_.name));
      return load<Timestamp>(bytes(row).data());
    });
  }

  int64_t java_day(int64_t day) const {
    if (day >= first_gregorian_day) return day;
    if (const std::optional<int64_t> result = from_arrow_day(day)) return *result;
    throw invalid("the column {} holds a date from 5 to 14 October 1582, which Java's calendar lacks",
                  shown(field_.name));
  }

  Date date(int64_t millis) const {
    if (millis < first_gregorian_day * millis_per_day) [[unlikely]] {
      const int64_t day = floor_div(millis, millis_per_day);
      millis += (java_day(day) - day) * millis_per_day;
    }
    return field_.kind == Kind::WallTime ? zone_.from_wall(millis) : Date{millis};
  }

  Column dates() const {
    const int64_t factor = field_.nanos_per_unit / nanos_per_milli;
    return each<Date>([&](size_t row) {
      int64_t millis = 0;
      if (__builtin_mul_overflow(at<int64_t>(row), factor, &millis))
        throw invalid("the column {} holds a time that is out of range", shown(field_.name));
      return date(millis);
    });
  }

  Column timestamps() const { return field_.nanos_per_unit == 1 ? timestamps_in<1>() : timestamps_in<1000>(); }

  template <int64_t NanosPerUnit>
  Column timestamps_in() const {
    return each<Timestamp>([&](size_t row) {
      const auto units = at<int64_t>(row);
      const int64_t millis = floor_div(units, nanos_per_milli / NanosPerUnit);
      return Timestamp{(Int128{units} * NanosPerUnit) + (Int128{date(millis).millis - millis} * nanos_per_milli)};
    });
  }

  Column as_json() const {
    const bool is_struct = field_.kind == Kind::Struct, is_map = field_.kind == Kind::Map;
    const size_t first = is_struct ? start_ : offset(0), count = is_struct ? rows_ : offset(rows_) - first;
    // A map is a list of structs of a key and a value.
    const std::vector<ArrowField>& members = is_map ? field_.children.front().children : field_.children;
    const ArrowArray& parent = is_map ? *array_.children[0] : array_;
    std::vector<Column> columns;
    for (size_t i = 0; i < members.size(); ++i)
      columns.push_back(
          Slice(members[i], *parent.children[i], first + (is_map ? parent.offset : 0), count, zone_).column());
    std::string text;
    const auto append_value = [&](size_t member, size_t item) {
      const Column& column = columns[member];
      if (members[member].kind >= Kind::List || column.type() == Type::Decimal) {
        text += plain_text(column, item);
      } else {
        append_json_value(text, column, item);
      }
    };
    return each<Text>([&](size_t row) {
      text = field_.kind == Kind::List ? "[" : "{";
      const size_t parts = is_struct ? members.size() : offset(row + 1) - offset(row);
      for (size_t part = 0; part < parts; ++part) {
        const size_t item = is_struct ? row : offset(row) - first + part;
        if (part > 0) text += ',';
        if (is_struct || is_map) {
          append_json_string(text, is_map ? plain_text(columns[0], item) : members[part].name);
          text += ':';
        }
        append_value(is_struct ? part : columns.size() - 1, item);
      }
      return std::string_view(text += field_.kind == Kind::List ? ']' : '}');
    });
  }

  const ArrowField& field_;
  const ArrowArray& array_;
  size_t start_, rows_;
  const TimeZone& zone_;
  const void* validity_ = nullptr;
};

}  // namespace

ArrowRows::ArrowRows(arrow_module::Array array, const std::vector<ArrowField>& fields, const TimeZone& zone)
    : array_(std::move(array)), fields_(fields), zone_(zone), dictionaries_(fields.size()) {
  for (size_t i = 0; i < fields.size(); ++i) {
    if (!fields[i].dictionary.empty())
      dictionaries_[i] = Slice(fields[i], *array_->children[i], 0, 0, zone).dictionary();
  }
}

size_t ArrowRows::size() const { return array_->length; }

Column ArrowRows::column(size_t index, size_t first, size_t rows) const {
  const Slice slice(fields_[index], *array_->children[index], array_->offset + first, rows, zone_);
  return fields_[index].dictionary.empty() ? slice.column() : gather(dictionaries_[index], slice.indices());
}

}  // namespace samovar
