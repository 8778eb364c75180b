#include "data/column_builder.hpp"
#include "data/masks/field_masks.hpp"
#include "data/small_decimal.hpp"
#include "expr/conversions/bulk.hpp"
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

Column finish_with_nulls_of(const Column& source, size_t rows, TextBuilder& out) {
  if (source.may_have_nulls()) {
    for (size_t row = 0; row < rows; ++row) {
      if (source.is_null(row)) out.set_null(row);
    }
  }
  return out.finish();
}

template <class T>
Kernel number_writer(NumberMask mask) {
  std::optional<BulkNumberWriter> bulk;
  std::optional<PlainNumberWriter> plain;
  if (const auto shape = mask.plain_shape()) {
    bulk.emplace(type_of<T>, *shape);
    plain.emplace(*shape);
  }
  return [mask = std::move(mask), bulk = std::move(bulk), plain](std::span<const Column> arguments, size_t rows,
                                                                 RowErrors& /*errors*/) {
    const ColumnView<T> input = arguments[0].view<T>();
    BulkBuilder<Text> out(rows);
    std::string scratch;
    for (const RowIndex row : bulk ? bulk->write<T>(arguments[0], rows, out) : RowsLeft().finish(0, rows)) {
      if (input.is_null(row)) continue;
      const ShortText text = plain ? write_plain(*plain, input.values[row & input.value_mask]) : ShortText();
      if (text.size - 1 < Text::inline_capacity) {
        out.set(row, Text::from_words(text.bytes, text.bytes >> 64, text.size));
      } else if (text.size != 0) {
        store(out.reserve(text.size), text.bytes);
        out.commit(row, text.size);
      } else {
        write_unusual(mask, input[row], scratch, row, out);
      }
    }
    return finish_with_nulls_of(arguments[0], rows, out);
  };
}

template <class T>
Kernel date_writer(DateMask mask) {
  return [mask = std::move(mask)](std::span<const Column> arguments, size_t rows, RowErrors& /*errors*/) {
    const ColumnView<T> input = arguments[0].view<T>();
    const std::optional<FixedDateLayout> layout = mask.fixed_layout();
    BulkBuilder<Text> out(rows);
    std::string scratch;
    for (const RowIndex row :
         layout ? write_dates_in_bulk(arguments[0], rows, *layout, mask.zone(), out) : RowsLeft().finish(0, rows)) {
      if (input.is_null(row)) continue;
      const PreciseDate time = PreciseDate::of(input[row]);
      if (layout && layout->write(time, mask.zone(), out.reserve(layout->size()))) {
        out.commit(row, layout->size());
      } else {
        write_unusual(mask, time, scratch, row, out);
      }
    }
    return finish_with_nulls_of(arguments[0], rows, out);
  };
}

Kernel boolean_writer(bool as_words) {
  const std::array texts{constant_text(as_words ? "false" : "N").view<Text>()[0],
                         constant_text(as_words ? "true" : "Y").view<Text>()[0]};
  return [texts](std::span<const Column> arguments, size_t rows, RowErrors& /*errors*/) {
    const ColumnView<bool> input = arguments[0].view<bool>();
    TextBuilder out(rows);
    for (size_t row = 0; row < rows; ++row) out.set(row, texts[input[row] ? 1 : 0]);
    return finish_with_nulls_of(arguments[0], rows, out);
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
