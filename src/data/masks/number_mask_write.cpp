#include <fmt/format.h>

#include <charconv>
#include <span>

#include "data/java_double.hpp"
#include "data/masks/number_mask.hpp"

namespace samovar {

// 0.DIGITS x 10^point, in the caller's buffer. Zero has no digits.
class NumberMask::Digits {
 public:
  // `source` is the double that the digits only approximate, if any.
  Digits(std::span<char> digits, int point, std::optional<double> source = {})
      : digits_(digits.data()), count_(static_cast<int>(digits.size())), point_(point), source_(source) {
    trim();
  }

  int count() const { return count_; }
  int point() const { return point_; }
  char operator[](int at) const { return at >= 0 && at < count_ ? digits_[at] : '0'; }

  void round_to(int kept) {
    if (kept >= count_) return;
    const bool up = kept >= 0 && rounds_up(kept);
    count_ = std::max(kept, 0);
    if (up) {
      while (count_ > 0 && digits_[count_ - 1] == '9') --count_;
      if (count_ == 0) {
        digits_[count_++] = '0';
        ++point_;
      }
      ++digits_[count_ - 1];
    }
    trim();
  }

 private:
  void trim() {
    while (count_ > 0 && digits_[count_ - 1] == '0') --count_;
    if (count_ == 0) point_ = 0;
  }

  bool rounds_up(int kept) const {
    if (digits_[kept] != '5') return digits_[kept] > '5';
    if (kept + 1 < count_) return true;
    if (source_) {
      // Java 8 holds 0.0005 and smaller fives as "5.0", and takes that for an exact tie.
      if (kept == 0 && point_ <= -3) return false;
      // It never takes a whole number that fits 64 bits for one.
      if (count_ <= point_ && *source_ < 0x1p63) return true;
      const auto order =
          Decimal::exact(*source_) <=> *Decimal::from_digits(false, {digits_, digits_ + count_}, count_ - point_);
      if (order != 0) return order > 0;
    }
    return ((*this)[kept - 1] & 1) != 0;
  }

  char* digits_;
  int count_, point_;
  std::optional<double> source_;
};

std::optional<PlainNumberShape> NumberMask::plain_shape() const {
  const std::optional<char> point = plain_point();
  if (!point || pattern_.group_size > 0 || pattern_.exponent_digits > 0) return std::nullopt;
  if (pattern_.always_show_point && pattern_.min_fraction == 0) return std::nullopt;
  if (std::max(pattern_.min_integer, 4) + pattern_.min_fraction > PlainNumberWriter::max_digits) return std::nullopt;
  const int min_integer = pattern_.min_fraction == 0 ? std::max(pattern_.min_integer, 1) : pattern_.min_integer;
  return PlainNumberShape{*point, min_integer, pattern_.min_fraction, pattern_.max_fraction};
}

void NumberMask::write(int64_t value, std::string& out) const {
  std::array<char, 20> text{};
  char* end = std::to_chars(text.begin(), text.end(), value).ptr;
  const std::span digits(text.data() + (value < 0 ? 1 : 0), end);
  write(Digits(digits, static_cast<int>(digits.size()) + pattern_.percent_places), value < 0, out);
}

void NumberMask::write(double value, std::string& out) const {
  const double magnitude = std::fabs(value) * exact_powers_of_ten[pattern_.percent_places];
  if (std::isnan(value)) {
    out += not_a_number_text;
  } else if (std::isinf(magnitude)) {
    const auto& affixes = value < 0 ? pattern_.negative : pattern_.positive;
    out.append(affixes.prefix).append(infinity_text).append(affixes.suffix);
  } else {
    ShortestDigits shortest(magnitude);
    write(Digits(std::span(shortest.digits).first(shortest.count), shortest.point, magnitude), std::signbit(value),
          out);
  }
}

void NumberMask::write(const Decimal& value, std::string& out) const {
  fmt::memory_buffer text;
  if (const auto unscaled = value.unscaled()) {
    fmt::format_to(fmt::appender(text), "{}", *unscaled < 0 ? -static_cast<UInt128>(*unscaled) : *unscaled);
  } else {
    text.append(value.digits());
  }
  const int point = static_cast<int>(text.size()) - value.scale() + pattern_.percent_places;
  write(Digits({text.data(), text.size()}, point), value.sign() < 0, out);
}

void NumberMask::write(Digits digits, bool negative, std::string& out) const {
  const auto& affixes = negative ? pattern_.negative : pattern_.positive;
  out += affixes.prefix;
  if (pattern_.exponent_digits > 0) {
    digits.round_to(pattern_.max_integer + pattern_.max_fraction);
    write_scientific(digits, out);
  } else {
    digits.round_to(digits.point() + pattern_.max_fraction);
    write_fixed(digits, out);
  }
  out += affixes.suffix;
}

void NumberMask::write_fixed(const Digits& digits, std::string& out) const {
  const int fraction = std::max(pattern_.min_fraction, digits.count() - digits.point());
  for (int left = std::max({pattern_.min_integer, digits.point(), fraction == 0 ? 1 : 0}); left > 0; --left) {
    out += digits[digits.point() - left];
    if (pattern_.group_size > 0 && left > 1 && (left - 1) % pattern_.group_size == 0) out += symbols_.group;
  }
  if (fraction > 0 || pattern_.always_show_point) out += symbols_.decimal;
  for (int at = 0; at < fraction; ++at) out += digits[digits.point() + at];
}

void NumberMask::write_scientific(const Digits& digits, std::string& out) const {
  int whole = pattern_.min_integer;
  // Optional integer digits, as in `##0.0E0`, ask for an exponent that is a multiple of their number.
  if (const int step = pattern_.max_integer; step > 1 && step > pattern_.min_integer) {
    whole = digits.count() == 0 ? 1 : digits.point() - (floor_div(digits.point() - 1, step) * step);
  }
  const int count = std::max({digits.count(), pattern_.min_integer + pattern_.min_fraction, whole});
  for (int at = 0; at < count; ++at) {
    if (at == whole) out += symbols_.decimal;
    out += digits[at];
  }
  if (pattern_.always_show_point && count == whole) out += symbols_.decimal;
  const int exponent = digits.count() == 0 ? 0 : digits.point() - whole;
  fmt::format_to(std::back_inserter(out), "E{}{:0{}}", exponent < 0 ? "-" : "", std::abs(exponent),
                 pattern_.exponent_digits);
}

}  // namespace samovar
