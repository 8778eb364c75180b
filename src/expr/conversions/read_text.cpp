#include "base/error.hpp"
#include "base/strings.hpp"
#include "data/column_builder.hpp"
#include "data/java_double.hpp"
#include "data/masks/field_masks.hpp"
#include "data/small_decimal.hpp"
#include "data/white_space.hpp"
#include "expr/conversions/bulk.hpp"
#include "expr/conversions/conversions.hpp"
#include "expr/conversions/java_numbers.hpp"

namespace samovar::conversions {
namespace {

// Each reader has three ways, each for what the one before leaves: `bulk`, `quick`, whose bytes may be read past their
// end, and `full`. `complaint` says why the last did not take a text.

template <class T>
struct NumberReader {
  using Value = T;

  NumberReader(const Format& format, const ValueSettings& settings)
      : mask(number_reading_mask(format, settings)),
        point(mask.plain_point().value_or(0)),
        max_quick_size(point == 0 ? 0 : 16),
        mask_text(format.mask) {}

  Selection bulk(const Column& text, size_t rows, BulkBuilder<T>& out) const {
    return point == 0 ? RowsLeft().finish(0, rows) : read_numbers_in_bulk(text, rows, point, out);
  }

  template <class Word>
  [[gnu::always_inline]] bool read_word(const char* bytes, uint32_t size, Stored<T>& out) const {
    PlainNumber number;
    if constexpr (std::is_same_v<T, int64_t>) {
      if (!read_plain_integer(load<Word>(bytes), size, number)) return false;
      out = number.unscaled();
    } else {
      if (!read_plain_number(load<Word>(bytes), size, point, number)) return false;
      if constexpr (std::is_same_v<T, double>) {
        out = number.to_double();
      } else {
        out = SmallDecimal{number.unscaled(), number.decimals}.stored();
      }
    }
    return true;
  }

  [[gnu::always_inline]] bool quick(const char* bytes, size_t size, Stored<T>& out) const {
    if (size - 1 >= max_quick_size) return false;
    return size <= 8 ? read_word<uint64_t>(bytes, size, out) : read_word<UInt128>(bytes, size, out);
  }

  std::optional<T> full(std::string_view text) const {
    if constexpr (std::is_same_v<T, int64_t>) {
      return mask.read_integer(text);
    } else if constexpr (std::is_same_v<T, double>) {
      return mask.read_number(text);
    } else {
      // Kettle gives a BigNumber a second try in Java's own syntax.
      auto value = mask.read_decimal(text);
      return value ? value : Decimal::parse(text);
    }
  }

  std::string complaint(std::string_view text) const {
    const std::string_view kind = std::is_same_v<T, int64_t> ? "an integer" : "a number";
    if (mask.read_number(text)) return fmt::format("{} is out of range for {}", shown(text), kind);
    std::string message = fmt::format("{} is not {}", shown(text), kind);
    if (!mask_text.empty()) message += " with the mask " + shown(mask_text);
    if (mask.read_number(without_white_space(text, Trim::Both))) message += "; trim the field to ignore its blanks";
    return message;
  }

  NumberMask mask;
  char point;
  size_t max_quick_size;
  std::string mask_text;
};

template <class T>
struct JavaNumberReader : NumberReader<T> {
  JavaNumberReader() : NumberReader<T>({.mask = "#", .decimal = "."}, {}) {}

  static std::optional<T> full(std::string_view text) {
    if constexpr (std::is_same_v<T, int64_t>) {
      return parse_integer(text);
    } else if constexpr (std::is_same_v<T, double>) {
      return parse_java_double(text);
    } else {
      return Decimal::parse(text);
    }
  }
  static std::string complaint(std::string_view text) {
    return fmt::format("{} is not {}", shown(text), std::is_same_v<T, int64_t> ? "an integer" : "a number");
  }
};

template <class T>
struct DateReader {
  using Value = T;

  DateReader(const Format& format, const ValueSettings& settings)
      : mask(date_mask(type_of<T>, format, settings)),
        quick_size(mask.fixed_layout() ? mask.fixed_layout()->size() : ~size_t{0}),
        mask_text(effective_mask(type_of<T>, format, settings)) {}

  Selection bulk(const Column& text, size_t rows, BulkBuilder<T>& out) const {
    const auto& layout = mask.fixed_layout();
    return layout ? read_dates_in_bulk(text, rows, *layout, mask.zone(), out) : RowsLeft().finish(0, rows);
  }

  [[gnu::always_inline]] bool quick(const char* bytes, size_t size, T& out) const {
    PreciseDate time;
    if (size != quick_size || !mask.fixed_layout()->read(bytes, mask.zone(), time)) return false;
    out = time.as<T>();
    return true;
  }

  std::optional<T> full(std::string_view text) const {
    const std::optional<PreciseDate> time = mask.read(text);
    return time ? std::optional(time->as<T>()) : std::nullopt;
  }

  std::string complaint(std::string_view text) const {
    const std::string zone = mask.zone().is_fixed() ? "" : " in the time zone " + mask.zone().id();
    return fmt::format("{} is not a {} with the mask {}{}", shown(text), type_name(type_of<T>), shown(mask_text), zone);
  }

  DateMask mask;
  size_t quick_size;
  std::string mask_text;
};

// Y, YES, TRUE and 1 are true, and all other text is false.
struct BooleanReader {
  using Value = bool;

  static Selection bulk(const Column& /*text*/, size_t rows, BulkBuilder<bool>& /*out*/) {
    return RowsLeft().finish(0, rows);
  }
  static bool quick(const char* bytes, size_t size, bool& out) {
    if (size == 0 || may_be_white_space(bytes[0]) || may_be_white_space(bytes[size - 1])) return false;
    const uint32_t lower = load<uint32_t>(bytes) | 0x20202020;
    out = (size == 1 && (static_cast<char>(lower) == 'y' || bytes[0] == '1')) ||
          (size == 3 && (lower & 0xFFFFFF) == load<uint32_t>("yes")) || (size == 4 && lower == load<uint32_t>("true"));
    return true;
  }
  static std::optional<bool> full(std::string_view /*text*/) { return false; }
  static std::string complaint(std::string_view /*text*/) { return {}; }
};

template <class Reader, class T = typename Reader::Value>
[[gnu::noinline]] void read_unusual(const Reader& reader, std::string_view text, Trim sides, size_t row,
                                    ColumnBuilder<T>& out, RowErrors& errors) {
  text = without_white_space(text, sides);
  if (text.empty()) return out.set_null(row);
  if (Stored<T> value; sides != Trim::None && reader.quick(text.data(), text.size(), value)) return out.set(row, value);
  if (const std::optional<T> value = reader.full(text)) return out.set(row, *value);
  errors.add(row, reader.complaint(text));
  out.set_null(row);
}

template <class Reader, class T = typename Reader::Value>
Expr read_with(Reader reader, const Expr& text, Trim sides) {
  auto kernel = [reader = std::move(reader), sides](std::span<const Column> arguments, size_t rows, RowErrors& errors) {
    const ColumnView<Text> input = arguments[0].view<Text>();
    BulkBuilder<T> out(rows);
    for (const RowIndex row : reader.bulk(arguments[0], rows, out)) {
      const Text& cell = input[row];
      if (Stored<T> value; reader.quick(cell.data(), cell.size(), value)) [[likely]] {
        out.set(row, value);
      } else if (cell.empty()) {
        out.set_null(row);
      } else {
        read_unusual(reader, cell.view(), sides, row, out, errors);
      }
    }
    return out.finish();
  };
  const Purity purity = std::is_same_v<T, bool> ? Purity::Total : Purity::Partial;
  return call(name_for(type_of<T>), type_of<T>, purity, {text}, std::move(kernel));
}

}  // namespace

Expr read_java_number(const Expr& text, Type to, Trim sides) {
  if (to == Type::Integer) return read_with(JavaNumberReader<int64_t>(), text, sides);
  return to == Type::Number ? read_with(JavaNumberReader<double>(), text, sides)
                            : read_with(JavaNumberReader<Decimal>(), text, sides);
}

Expr read_text(const Expr& text, Type to, const Format& format, const ValueSettings& settings) {
  switch (to) {
    case Type::Integer:
      return read_with(NumberReader<int64_t>(format, settings), text, format.trim);
    case Type::Number:
      return read_with(NumberReader<double>(format, settings), text, format.trim);
    case Type::Decimal:
      return read_with(NumberReader<Decimal>(format, settings), text, format.trim);
    case Type::Date:
      return read_with(DateReader<Date>(format, settings), text, format.trim);
    case Type::Timestamp:
      return read_with(DateReader<Timestamp>(format, settings), text, format.trim);
    default:
      return read_with(BooleanReader(), text, format.trim);
  }
}

}  // namespace samovar::conversions
