#include "data/masks/number_pattern.hpp"

#include <utility>

#include "base/error.hpp"

namespace samovar {
namespace {

constexpr size_t max_mask_size = 10'000;

// The digit places of a mask run `###000###`, with the point somewhere.
struct Places {
  int leading = 0, zeros = 0, trailing = 0;
  int point = -1;
  int since_group = -1;
  int exponent_digits = 0;
  int total() const { return leading + zeros + trailing; }
};

class PatternReader {
 public:
  PatternReader(std::string_view mask, const NumberSymbols& symbols) : mask_(mask), rest_(mask), symbols_(symbols) {}

  NumberPattern read() {
    if (mask_.size() > max_mask_size) fail(fmt::format("it is longer than {} bytes", max_mask_size));
    NumberPattern pattern;
    read_affix(pattern.positive.prefix);
    if (rest_.starts_with(';')) fail("it has no digits before the semicolon");
    // Digits after the suffix has begun still count, so `000-00` is `00000-`.
    while (at_digits()) {
      read_digits();
      read_affix(pattern.positive.suffix);
    }
    apply_places(pattern);
    pattern.percent_places = std::exchange(percent_places_, 0);
    pattern.negative = take(";") && !rest_.empty() ? read_negative() : pattern.positive;
    if (pattern.negative == pattern.positive) pattern.negative.prefix.insert(0, "-");
    return pattern;
  }

 private:
  [[noreturn]] void fail(std::string_view why) const {
    throw invalid("{} is not a number mask: {}", shown(mask_), why);
  }

  bool take(std::string_view text) {
    if (!rest_.starts_with(text)) return false;
    rest_.remove_prefix(text.size());
    return true;
  }

  bool at_digits() const {
    return !rest_.empty() && std::string_view("#0,.").find(rest_.front()) != std::string_view::npos;
  }

  void read_affix(std::string& affix) {
    bool quoted = false;
    while (!rest_.empty() && (quoted || !(at_digits() || rest_.starts_with(';')))) {
      if (take("''")) {
        affix += '\'';
      } else if (take("'")) {
        quoted = !quoted;
      } else if (!quoted && take("¤")) {
        affix += take("¤") ? symbols_.currency_code : symbols_.currency;
      } else {
        if (!quoted && (rest_.starts_with('%') || rest_.starts_with("‰"))) {
          if (percent_places_ != 0) fail("it has more than one percent or per mille sign");
          percent_places_ = rest_.starts_with('%') ? 2 : 3;
        }
        affix += rest_.front();
        rest_.remove_prefix(1);
      }
    }
    if (quoted) fail("a quote is not closed");
  }

  void read_digits() {
    for (; at_digits(); rest_.remove_prefix(1)) {
      const char c = rest_.front();
      if (c == ',') {
        places_.since_group = 0;
      } else if (c == '.') {
        if (places_.point >= 0) fail("it has two decimal points; write \".\" for the point and \",\" for groups");
        places_.point = places_.total();
      } else {
        if (c == '0' && places_.trailing > 0) fail("a 0 follows an optional digit");
        ++(c == '0' ? places_.zeros : places_.zeros > 0 ? places_.trailing : places_.leading);
        if (places_.since_group >= 0 && places_.point < 0) ++places_.since_group;
      }
    }
    if (!take("E")) return;
    if (places_.exponent_digits > 0) fail("it has two exponents");
    while (take("0")) ++places_.exponent_digits;
    if (places_.total() == 0 || places_.exponent_digits == 0)
      fail("an exponent needs digits before it and a 0 after it");
  }

  // Only the text around its digits counts.
  NumberPattern::Affixes read_negative() {
    NumberPattern::Affixes affixes;
    read_affix(affixes.prefix);
    while (at_digits()) {
      while (at_digits() || rest_.starts_with('E')) rest_.remove_prefix(1);
      read_affix(affixes.suffix);
    }
    if (!rest_.empty()) fail("it has more than one semicolon");
    return affixes;
  }

  void apply_places(NumberPattern& pattern) {
    Places& places = places_;
    // Java reads `##.##` as `#0.##`, and `.##` as `.0#`.
    if (places.zeros == 0 && places.leading > 0 && places.point >= 0) {
      const int required = std::max(places.point, 1);
      places.trailing = places.leading - required;
      places.leading = required - 1;
      places.zeros = 1;
    }
    const int point = places.point < 0 ? places.total() : places.point;
    if (point < places.leading || point > places.leading + places.zeros) fail("its 0 and # are in the wrong order");
    if (places.since_group == 0) fail("a group separator has no digits after it, or follows the decimal point");
    pattern.min_integer = point - places.leading;
    pattern.max_integer = point;
    pattern.min_fraction = places.leading + places.zeros - point;
    pattern.max_fraction = places.total() - point;
    pattern.group_size = std::max(places.since_group, 0);
    pattern.exponent_digits = places.exponent_digits;
    pattern.always_show_point = places.point == 0 || places.point == places.total();
  }

  std::string_view mask_, rest_;
  const NumberSymbols& symbols_;
  Places places_;
  int percent_places_ = 0;
};

}  // namespace

NumberPattern NumberPattern::parse(std::string_view mask, const NumberSymbols& symbols) {
  return PatternReader(mask, symbols).read();
}

}  // namespace samovar
