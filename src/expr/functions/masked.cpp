#include "expr/functions/masked.hpp"

#include "data/masks/field_masks.hpp"
#include "expr/convert.hpp"
#include "expr/functions/compiled.hpp"
#include "expr/lift.hpp"

namespace samovar::fn {
namespace {

Format with_mask(Format format, std::string_view mask) {
  format.mask = mask;
  return format;
}

Compiled<DateMask> date_masks(const Expr& mask, const Format& format, const ValueSettings& settings) {
  return {mask, [=](std::string_view text) { return date_mask(Type::Date, with_mask(format, text), settings); }};
}

}  // namespace

Expr write_masked(const Expr& value, const Expr& mask, const Format& format, const ValueSettings& settings) {
  if (const auto known = known_text(mask)) return convert(value, Type::String, with_mask(format, *known), settings);
  if (is_temporal(value->type)) {
    const auto write = [masks = date_masks(mask, format, settings)](std::string& out, Date date,
                                                                    std::string_view source) {
      masks.with(source, [&](const DateMask& compiled) { compiled.write(PreciseDate::of(date), out); });
    };
    return lift("write_date", Purity::Partial, write, convert(value, Type::Date, {}, settings), mask);
  }
  const Compiled<NumberMask> masks(mask, [=](std::string_view text) {
    return number_writing_mask(Type::Decimal, with_mask(format, text), settings);
  });
  const auto write = [masks](std::string& out, const Decimal& number, std::string_view source) {
    masks.with(source, [&](const NumberMask& compiled) { compiled.write(number, out); });
  };
  const auto exactly = [](double number) { return Decimal::exact(number); };
  const Expr number = value->type == Type::Number ? lift("exact", Purity::Partial, exactly, value)
                                                  : convert(value, Type::Decimal, {}, settings);
  return lift("write_number", Purity::Partial, write, number, mask);
}

Expr read_date(const Expr& text, const Expr& mask, const Format& format, const ValueSettings& settings) {
  const auto read = [masks = date_masks(mask, format, settings)](std::string_view value, std::string_view source) {
    const auto time = masks.with(source, [&](const DateMask& compiled) { return compiled.read(value); });
    if (!time) throw invalid("{} does not fit the mask {}", shown(value), shown(source));
    return time->date;
  };
  return lift("read_date", Purity::Partial, read, text, mask);
}

}  // namespace samovar::fn
