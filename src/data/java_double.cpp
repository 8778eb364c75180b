#include "data/java_double.hpp"

#include <fast_float/fast_float.h>
#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

#include "data/digits.hpp"

namespace samovar {

ShortestDigits::ShortestDigits(double value) {
  if (value == 0) return;
  value = std::fabs(value);
  if (value >= 0x1p53 && value < 0x1p63) {
    const uint64_t unit = value < 0x1p58 ? 1 : value < 0x1p61 ? 10 : 100;
    const uint64_t whole = (static_cast<uint64_t>(value) + (unit / 2)) / unit * unit;
    count = point = static_cast<int>(std::to_chars(digits.begin(), digits.end(), whole).ptr - digits.data());
    while (digits[count - 1] == '0') --count;
    return;
  }
  std::array<char, max_java_double_size> text{};
  std::to_chars(text.begin(), text.end(), value, std::chars_format::scientific);
  const char* at = text.data();
  for (; *at != 'e'; ++at) {
    if (*at != '.') digits[count++] = *at;
  }
  std::from_chars(at + (at[1] == '+' ? 2 : 1), text.end(), point);
  ++point;
}

char* write_java_double(double value, char* out) {
  const auto put = [&out](std::string_view text) { return out = std::ranges::copy(text, out).out; };
  if (std::isnan(value)) return put("NaN");
  if (std::signbit(value)) put("-");
  if (std::isinf(value)) return put("Infinity");
  const ShortestDigits shortest(value);
  const std::string_view digits = shortest.view();
  const bool plain = shortest.point > -3 && shortest.point <= 7;
  const int point = plain ? shortest.point : 1;
  if (point <= 0) put("0");
  for (int at = 0; at < point; ++at) *out++ = at < shortest.count ? digits[at] : '0';
  put(".");
  out = std::fill_n(out, std::max(0, -point), '0');
  put(shortest.count > point ? digits.substr(std::max(0, point)) : "0");
  return plain ? out : fmt::format_to(out, "E{}", shortest.point - 1);
}

std::string java_double_string(double value) {
  std::array<char, max_java_double_size> text{};
  return {text.data(), write_java_double(value, text.data())};
}

std::optional<double> parse_java_double(std::string_view text) {
  const auto is_blank = [](char c) { return static_cast<unsigned char>(c) <= ' '; };
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  const double sign = text.starts_with('-') ? -1 : 1;
  if (text.starts_with('-') || text.starts_with('+')) text.remove_prefix(1);
  if (text == "NaN") return std::numeric_limits<double>::quiet_NaN();
  if (text == "Infinity") return sign * std::numeric_limits<double>::infinity();
  if (!text.empty() && std::string_view("dDfF").find(text.back()) != std::string_view::npos) text.remove_suffix(1);
  if (text.empty() || !(is_digit(text.front()) || text.front() == '.')) return std::nullopt;
  double magnitude = 0;
  if (fast_float::from_chars(text.begin(), text.end(), magnitude).ptr != text.end()) return std::nullopt;
  return sign * magnitude;
}

}  // namespace samovar
