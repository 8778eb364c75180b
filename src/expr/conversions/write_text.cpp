#include "data/column_builder.hpp"
#include "data/masks/field_masks.hpp"
#include "data/small_decimal.hpp"
#include "expr/conversions/conversions.hpp"

namespace samovar::conversions {
namespace {

template <class T, class Mask>
[[gnu::noinline]] void write_unusual(const Mask& mask, const T& value, std::string& scratch, size_t row,
                                     TextBuilder& out) {
  scratch.clear();
  mask.write(value, scratch);
  out.set(row, scratch);
}

[[gnu::always_inline]] inline ShortText write_plain(const PlainNumberWriter& writer, auto value) {
  return writer.write(value);
}

[[gnu::always_inline]] inline ShortText write_plain(const PlainNumberWriter& writer, const Text& stored) {
  const std::optional<SmallDecimal> value = SmallDecimal::of(stored);
  return value ? writer.write(PlainNumber::of(value->unscaled, value->scale)) : ShortText();
}

template <class T>
Kernel number_writer(NumberMask mask) {
  return [mask = std::move(mask)](std::span<const Column> arguments, size_t rows, RowErrors& /*errors*/) {
    const ColumnView<T> input = arguments[0].view<T>();
    const std::optional<PlainNumberWriter> plain = mask.plain_writer();
    TextBuilder out(rows);
    std::string scratch;
    for (size_t row = 0; row < rows; ++row) {
      if (input.is_null(row)) {
        out.set_null(row);
        continue;
      }
      const ShortText text = plain ? write_plain(*plain, input.values[row & input.value_mask]) : ShortText();
      if (text.size - 1 < Text::inline_capacity) [[likely]] {
        out.set(row, Text::from_words(text.bytes, text.bytes >> 64, text.size));
      } else if (text.size != 0) {
        store(out.reserve(text.size), text.bytes);
        out.commit(row, text.size);
      } else {
        write_unusual(mask, input[row], scratch, row, out);
      }
    }
    return out.finish();
  };
}

template <class T>
Kernel date_writer(DateMask mask) {
  return [mask = std::move(mask)](std::span<const Column> arguments, size_t rows, RowErrors& /*errors*/) {
    const ColumnView<T> input = arguments[0].view<T>();
    const std::optional<FixedDateLayout> layout = mask.fixed_layout();
    const size_t size = layout ? layout->size() : 0;
    // All the text is written before any is read back, because a load of bytes that were just stored in pieces stalls.
    const auto block = std::make_shared<Buffer>(rows * size);
    char* const slots = block->data();
    for (size_t row = 0; layout && row < rows; ++row) {
      char* slot = slots + (row * size);
      if (input.is_null(row) || !layout->write(PreciseDate::of(input[row]), mask.zone(), slot)) *slot = 0;
    }
    TextBuilder out(rows);
    std::string scratch;
    for (size_t row = 0; row < rows; ++row) {
      if (layout && slots[row * size] != 0) [[likely]] {
        out.set(row, Text(slots + (row * size), size));
      } else if (input.is_null(row)) {
        out.set_null(row);
      } else {
        write_unusual(mask, PreciseDate::of(input[row]), scratch, row, out);
      }
    }
    if (size > Text::inline_capacity) out.keep(block);
    return out.finish();
  };
}

Kernel boolean_writer(bool as_words) {
  const std::array texts{constant_text(as_words ? "false" : "N").view<Text>()[0],
                         constant_text(as_words ? "true" : "Y").view<Text>()[0]};
  return [texts](std::span<const Column> arguments, size_t rows, RowErrors& /*errors*/) {
    const ColumnView<bool> input = arguments[0].view<bool>();
    TextBuilder out(rows);
    for (size_t row = 0; row < rows; ++row) {
      if (input.is_null(row)) {
        out.set_null(row);
      } else {
        out.set(row, texts[input[row] ? 1 : 0]);
      }
    }
    return out.finish();
  };
}

Kernel writer_for(Type type, const Format& format, const ValueSettings& settings) {
  switch (type) {
    case Type::Integer:
      return number_writer<int64_t>(number_writing_mask(type, format, settings));
    case Type::Number:
      return number_writer<double>(number_writing_mask(type, format, settings));
    case Type::Decimal:
      return number_writer<Decimal>(number_writing_mask(type, format, settings));
    case Type::Date:
      return date_writer<Date>(date_mask(type, format, settings));
    case Type::Timestamp:
      return date_writer<Timestamp>(date_mask(type, format, settings));
    default:
      return boolean_writer(format.length >= 3);
  }
}

}  // namespace

Expr write_text(const Expr& value, const Format& format, const ValueSettings& settings) {
  return call(name_for(Type::String), Type::String, Purity::Total, {value}, writer_for(value->type, format, settings));
}

}  // namespace samovar::conversions
