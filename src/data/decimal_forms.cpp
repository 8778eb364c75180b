// Decimal to and from text, doubles and bytes.
#include <fast_float/fast_float.h>
#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "base/error.hpp"
#include "data/decimal_large.hpp"
#include "data/java_double.hpp"

namespace samovar {
namespace {

// A stored value is its scale, then 8 or 16 bytes of two's complement, or a sign byte and a longer magnitude.
constexpr size_t scale_size = sizeof(int32_t);

bool take_sign(std::string_view& text) {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  return negative;
}

bool all_digits(std::string_view text) { return !text.empty() && std::ranges::all_of(text, is_digit); }

}  // namespace

std::optional<Decimal> Decimal::parse(std::string_view text) {
  const bool negative = take_sign(text);
  int32_t exponent = 0;
  if (const size_t mark = text.find_first_of("eE"); mark != std::string_view::npos) {
    std::string_view tail = text.substr(mark + 1);
    const bool below_one = take_sign(tail);
    if (!all_digits(tail) || std::from_chars(tail.begin(), tail.end(), exponent).ec != std::errc()) return std::nullopt;
    if (below_one) exponent = -exponent;
    text = text.substr(0, mark);
  }
  const size_t point = std::min(text.find('.'), text.size());
  const std::string_view fraction = text.substr(std::min(point + 1, text.size()));
  fmt::memory_buffer joined;
  joined.append(text.substr(0, point));
  joined.append(fraction);
  const std::string_view digits(joined.data(), joined.size());
  if (!all_digits(digits)) return std::nullopt;
  return from_digits(negative, digits, std::ssize(fraction) - exponent);
}

std::optional<Decimal> Decimal::from_digits(bool negative, std::string_view digits, int64_t scale) {
  digits.remove_prefix(std::min(digits.find_first_not_of('0'), digits.size()));
  if (digits.size() > max_digits || std::abs(scale) > max_digits) return std::nullopt;
  if (digits.size() < wide_powers_of_ten.size()) {
    Int128 value = 0;
    for (const char digit : digits) value = (value * 10) + (digit - '0');
    return Decimal(negative ? -value : value, static_cast<int32_t>(scale));
  }
  Large value;
  mpz_set_str(value.value, std::string(digits).c_str(), 10);
  if (negative) mpz_neg(value.value, value.value);
  return narrowed(std::move(value), scale);
}

Decimal Decimal::shortest(double value) {
  std::array<char, max_java_double_size> buffer{};
  const std::string_view text(buffer.data(), write_java_double(value, buffer.data()));
  if (!std::isfinite(value)) throw invalid("{} cannot be a decimal number", text);
  return *parse(text);
}

std::string Decimal::digits() const {
  if (!large_) return fmt::to_string(magnitude_of(small_));
  std::string text(mpz_sizeinbase(large_->value, 10) + 2, '\0');
  mpz_get_str(text.data(), 10, large_->value);
  return text.c_str() + (sign() < 0 ? 1 : 0);
}

double Decimal::to_double() const {
  if (!large_ && magnitude_of(small_) <= (uint64_t{1} << 53) && scale_ >= 0 &&
      scale_ < std::ssize(exact_powers_of_ten)) {
    return static_cast<double>(static_cast<int64_t>(small_)) / exact_powers_of_ten[scale_];
  }
  const std::string text = fmt::format("{}e{}", digits(), -scale_);
  double magnitude = 0;
  fast_float::from_chars(text.data(), text.data() + text.size(), magnitude);
  return sign() < 0 ? -magnitude : magnitude;
}

std::string Decimal::to_plain_string() const {
  std::string text = digits();
  if (scale_ > 0) {
    if (std::ssize(text) <= scale_) text.insert(0, scale_ + 1 - text.size(), '0');
    text.insert(text.size() - scale_, 1, '.');
  } else if (sign() != 0) {
    text.append(-scale_, '0');
  }
  if (sign() < 0) text.insert(0, 1, '-');
  return text;
}

std::string Decimal::to_java_string() const {
  const int32_t exponent = precision() - 1 - scale_;
  if (scale_ >= 0 && exponent >= -6) return to_plain_string();
  return fmt::format("{}E{:+}", shift(-exponent).to_plain_string(), exponent);
}

size_t Decimal::stored_size() const {
  if (large_) return scale_size + 1 + ((mpz_sizeinbase(large_->value, 2) + 7) / 8);
  return scale_size + (small_ == static_cast<int64_t>(small_) ? sizeof(int64_t) : sizeof(Int128));
}

void Decimal::store(char* out) const {
  std::memcpy(out, &scale_, scale_size);
  out += scale_size;
  if (large_) {
    *out = static_cast<char>(sign() < 0);
    mpz_export(out + 1, nullptr, -1, 1, 0, 0, large_->value);
  } else if (small_ == static_cast<int64_t>(small_)) {
    store_word(out, static_cast<uint64_t>(small_));
  } else {
    std::memcpy(out, &small_, sizeof small_);
  }
}

Decimal Decimal::load(std::string_view stored) {
  Decimal result;
  if (stored.empty()) return result;  // The slot of a null.
  std::memcpy(&result.scale_, stored.data(), scale_size);
  stored.remove_prefix(scale_size);
  if (stored.size() == sizeof(int64_t)) {
    result.small_ = static_cast<int64_t>(load_word(stored.data()));
  } else if (stored.size() == sizeof(Int128)) {
    std::memcpy(&result.small_, stored.data(), sizeof(Int128));
  } else {
    Large value;
    mpz_import(value.value, stored.size() - 1, -1, 1, 0, 0, stored.data() + 1);
    if (stored[0] != 0) mpz_neg(value.value, value.value);
    return narrowed(std::move(value), result.scale_);
  }
  return result;
}

// Three bytes of sign and exponent, the digits two to a byte, and a terminator. Negative values are inverted.
void Decimal::append_sort_key(std::string& out) const {
  if (sign() == 0) {
    out.push_back('\x80');
    return;
  }
  fmt::memory_buffer text;
  if (large_) {
    text.append(digits());
  } else if (magnitude_of(small_) <= UINT64_MAX) {
    const fmt::format_int few_digits(static_cast<uint64_t>(magnitude_of(small_)));
    text.append(std::string_view(few_digits.data(), few_digits.size()));
  } else {
    fmt::format_to(fmt::appender(text), "{}", magnitude_of(small_));
  }
  const auto put = [&, flip = sign() < 0 ? 0xFF : 0](uint32_t byte) { out.push_back(static_cast<char>(byte ^ flip)); };
  const auto exponent = static_cast<uint32_t>(0xC00000 + std::ssize(text) - scale_);
  for (const int shift : {16, 8, 0}) put(exponent >> shift);
  size_t count = text.size();
  while (text[count - 1] == '0') --count;
  text.push_back('0');
  for (size_t at = 0; at < count; at += 2) put(((text[at] - '0') * 10) + (text[at + 1] - '0') + 1);
  put(0);
}

}  // namespace samovar
