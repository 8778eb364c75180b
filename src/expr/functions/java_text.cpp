#include "expr/functions/java_text.hpp"

#include "data/java_double.hpp"
#include "data/masks/date_mask.hpp"
#include "expr/convert.hpp"
#include "expr/functions/apply.hpp"
#include "expr/functions/text.hpp"

namespace samovar::fn {
namespace {

void write_double(std::string& out, double value) {
  std::array<char, max_java_double_size> text{};
  out.append(text.data(), write_java_double(value, text.data()));
}

void drop_fraction_zeros(std::string& out, std::string_view time) {
  out += time.substr(0, std::max(time.find_last_not_of('0'), time.rfind('.') + 1) + 1);
}

}  // namespace

Expr java_text(const Expr& value, const ValueSettings& settings) {
  const auto by = [&](const Format& format) {
    return convert(value, Type::String, format, {.zone = settings.zone, .charset = settings.charset});
  };
  switch (value->type) {
    case Type::Integer:
      return by({.mask = "0"});
    case Type::Number:
      return apply("java_text", write_double, value);
    case Type::Decimal:
      return apply("java_text", +[](const Decimal& x) { return x.to_java_string(); }, value);
    case Type::Date:
      return by({.mask = std::string(java_date_mask)});
    case Type::Timestamp:
      return map_text("java_text", drop_fraction_zeros, by({.mask = "yyyy-MM-dd HH:mm:ss.SSSSSSSSS"}));
    default:
      return by({.length = 5});
  }
}

}  // namespace samovar::fn
