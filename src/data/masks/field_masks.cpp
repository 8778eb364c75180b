#include "data/masks/field_masks.hpp"

#include "base/error.hpp"
#include "base/strings.hpp"

namespace samovar {
namespace {

constexpr int max_padded_length = 4000;

std::string or_else(const std::string& text, std::string_view otherwise) {
  return text.empty() ? std::string(otherwise) : text;
}

std::string padded_mask(Type type, int length, int precision) {
  if (length > max_padded_length) {
    throw invalid("cannot pad a number to the length {}; the limit is {}. Give the field a mask", length,
                  max_padded_length);
  }
  std::string digits(length, '0');
  if (type != Type::Integer) {
    if (precision < 0) {
      digits += ".00";
    } else if (precision <= length) {
      digits.insert(length - precision, ".");
    } else {
      digits += '0';
    }
  }
  return ' ' + digits + ";-" + digits;
}

// Kettle uses only the first character of a decimal or group symbol.
std::string first_character(std::string_view text) {
  std::string_view rest = text;
  take_code_point(rest);
  return std::string(text.substr(0, text.size() - rest.size()));
}

NumberSymbols symbols_of(const Format& format, const ValueSettings& settings) {
  NumberSymbols symbols = number_symbols(LocaleId(settings.locale));
  symbols.decimal = first_character(or_else(format.decimal, symbols.decimal));
  symbols.group = first_character(or_else(format.group, symbols.group));
  symbols.currency = or_else(format.currency, symbols.currency);
  return symbols;
}

}  // namespace

std::string initial_mask(Type type, const ValueSettings& settings) {
  switch (type) {
    case Type::Integer:
      return or_else(settings.integer_mask, "####0;-####0");
    case Type::Number:
      return or_else(settings.number_mask, "####0.0#########;-####0.0#########");
    case Type::Decimal:
      return or_else(settings.decimal_mask, "######0.0###################;-######0.0###################");
    default:
      return {};
  }
}

std::string effective_mask(Type type, const Format& format, const ValueSettings& settings) {
  if (!format.mask.empty()) return format.mask;
  if (type == Type::Date) return or_else(settings.date_mask, "yyyy/MM/dd HH:mm:ss.SSS");
  if (type == Type::Timestamp) return or_else(settings.timestamp_mask, "yyyy/MM/dd HH:mm:ss.SSSSSSSSS");
  if (is_numeric(type) && format.length > 0) return padded_mask(type, format.length, format.precision);
  return initial_mask(type, settings);
}

TimeZone zone_of(const Format& format, const ValueSettings& settings) {
  const std::string id = or_else(format.zone, settings.zone);
  return id.empty() ? TimeZone::system() : TimeZone::named(id);
}

NumberMask number_reading_mask(const Format& format, const ValueSettings& settings) {
  return NumberMask(format.mask, symbols_of(format, settings), format.lenient_number || settings.lenient_number);
}

NumberMask number_writing_mask(Type type, const Format& format, const ValueSettings& settings) {
  return NumberMask(effective_mask(type, format, settings), symbols_of(format, settings));
}

DateMask date_mask(Type type, const Format& format, const ValueSettings& settings) {
  return DateMask(effective_mask(type, format, settings), {.locale = or_else(format.locale, settings.locale),
                                                           .zone = zone_of(format, settings),
                                                           .lenient = format.lenient_date,
                                                           .timestamp = type == Type::Timestamp});
}

}  // namespace samovar
