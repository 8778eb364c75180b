#include <unicode/uchar.h>

#include <limits>

#include "base/strings.hpp"
#include "data/masks/date_mask.hpp"
#include "data/masks/number_mask.hpp"

namespace samovar {
namespace {

UChar32 take_folded(std::string_view& text) {
  const auto character = static_cast<UChar32>(take_code_point(text));
  if (character < 0x80) return character >= 'A' && character <= 'Z' ? character | 0x20 : character;
  return u_tolower(u_toupper(character));
}

// How many bytes at the start of `text` spell `name` in any case; 0 if they do not.
size_t match_name(std::string_view text, std::string_view name) {
  const size_t size = text.size();
  while (!name.empty()) {
    if (text.empty() || take_folded(text) != take_folded(name)) return 0;
  }
  return size - text.size();
}

struct Number {
  int64_t value = 0;  // Stops growing before it can overflow.
  int digits = 0;
  bool negative = false;
};

Number take_digits(std::string_view& text, int at_most = std::numeric_limits<int>::max()) {
  Number number;
  for (int digit = 0; number.digits < at_most && (digit = take_digit(text)) >= 0; ++number.digits) {
    if (number.digits < 18) number.value = (number.value * 10) + digit;
  }
  return number;
}

}  // namespace

class DateMask::Reader {
 public:
  Reader(const DateMask& mask, std::string_view text) : mask_(mask), rest_(text), fields_(mask.weeks_) {}

  size_t unread() const { return rest_.size(); }

  std::optional<PreciseDate> read_by_mask() {
    const std::vector<DateToken>& tokens = mask_.tokens_;
    for (size_t at = 0; at < tokens.size(); ++at) {
      const bool touches_next = at + 1 < tokens.size() && tokens[at + 1].letter != 0;
      if (!(tokens[at].letter == 0 ? take(tokens[at].literal) : read_field(tokens[at], touches_next)))
        return std::nullopt;
    }
    std::optional<PreciseDate> result = resolve(mask_.options_.lenient);
    if (result && year_at_window_edge_ && result->date < mask_.century_start_) {
      fields_.set(*year_at_window_edge_, fields_.get(*year_at_window_edge_, 0) + 100);
      result = resolve(mask_.options_.lenient);
    }
    return result;
  }

  // As java.sql.Timestamp.valueOf, which lets 30 February and 25 o'clock roll over.
  std::optional<PreciseDate> read_jdbc_form() {
    using enum DateField;
    const auto part = [this](DateField field, int min_digits, int max_digits, int64_t min, int64_t max) {
      const Number number = take_digits(rest_, max_digits);
      fields_.set(field, number.value);
      return number.digits >= min_digits && number.value >= min && number.value <= max;
    };
    skip_blanks();
    if (!(part(Year, 4, 4, 0, 9999) && take("-") && part(Month, 1, 2, 1, 12) && take("-") && part(Day, 1, 2, 1, 31) &&
          take(" ") && part(Hour, 1, 2, 0, 99) && take(":") && part(Minute, 1, 2, 0, 99) && take(":") &&
          part(Second, 1, 2, 0, 99) && (!take(".") || set_fraction(take_digits(rest_, 9))))) {
      return std::nullopt;
    }
    skip_blanks();
    return rest_.empty() ? resolve(true) : std::nullopt;
  }

 private:
  bool take(std::string_view literal) {
    if (!rest_.starts_with(literal)) return false;
    rest_.remove_prefix(literal.size());
    return true;
  }

  int skip_blanks() {
    int count = 0;
    while (take(" ") || take("\t")) ++count;
    return count;
  }

  bool read_field(const DateToken& token, bool touches_next) {
    const DateField field = field_of(token.letter);
    if (const Names* names = mask_.names_of(token)) {
      if (field != DateField::Month) return read_name(field, {names});
      return read_name(field, {&mask_.names_.months, &mask_.names_.months_alone});
    }
    const int blanks = skip_blanks();
    if (token.letter == 'X')
      return take("Z") ? set_offset(0) : read_offset(2, token.count == 3 ? ":" : "", token.count > 1);
    if (token.letter == 'z' || token.letter == 'Z') return read_zone();
    // A number that touches the next field is held to the mask's width, in which blanks and a sign count.
    const bool negative = take("-");
    const int width = touches_next ? token.count - blanks - (negative ? 1 : 0) : std::numeric_limits<int>::max();
    Number number = take_digits(rest_, width);
    number.negative = negative;
    if (number.digits == 0) return false;
    if (token.letter == 'S' && is_fraction(token, number)) return set_fraction(number);
    return number.value <= std::numeric_limits<int32_t>::max() && set_number(token, field, number);
  }

  // The longest name wins.
  bool read_name(DateField field, std::initializer_list<const Names*> choices) {
    size_t longest = 0;
    for (const Names* names : choices) {
      for (size_t index = 0; index < names->full.size(); ++index) {
        const size_t size = std::max(match_name(rest_, names->full[index]), match_name(rest_, names->brief[index]));
        if (size <= longest) continue;
        longest = size;
        fields_.set(field, static_cast<int64_t>(index) + names->first_value);
      }
    }
    rest_.remove_prefix(longest);
    return longest > 0;
  }

  // Java counts S in milliseconds, and so takes microseconds for minutes of them. That is not copied.
  bool is_fraction(const DateToken& token, Number number) const {
    if (number.negative) return false;
    if (mask_.options_.timestamp && token.count > 3) return true;
    return (token.count > 3 || mask_.options_.lenient) && (number.value > 999 || number.digits >= 6);
  }

  bool set_fraction(Number number) {
    const int digits = std::min(number.digits, 18);
    const uint64_t nanos =
        digits <= 9 ? number.value * powers_of_ten[9 - digits] : number.value / powers_of_ten[digits - 9];
    fields_.set(DateField::Millisecond, static_cast<int64_t>(nanos / nanos_per_milli));
    nanos_ = nanos % nanos_per_milli;
    return digits > 0;
  }

  bool set_number(const DateToken& token, DateField field, Number number) {
    int64_t value = number.negative ? -number.value : number.value;
    if (token.letter == 'h' || token.letter == 'k' || token.letter == 'u') {
      const int last = token.letter == 'h' ? 12 : token.letter == 'k' ? 24 : 7;
      if (!mask_.options_.lenient && (value < 1 || value > last)) return false;
      if (value == last) value = 0;
      if (token.letter == 'u') ++value;
    } else if ((token.letter | 0x20) == 'y' && token.count <= 2 && number.digits == 2 && !number.negative) {
      const int start = mask_.century_start_year_;
      if (value == start % 100) year_at_window_edge_ = field;
      value += start - (start % 100) + (value < start % 100 ? 100 : 0);
    }
    fields_.set(field, value);
    return true;
  }

  bool set_offset(int32_t offset) {
    offset_ = offset;
    return true;
  }

  bool read_offset(int min_hour_digits, std::string_view separator, bool with_minutes) {
    const bool negative = take("-");
    if (!negative && !take("+")) return false;
    const Number hours = take_digits(rest_, 2);
    if (hours.digits < min_hour_digits || hours.value > 23 || !take(separator)) return false;
    const Number minutes = with_minutes ? take_digits(rest_, 2) : Number{.digits = 2};
    if (minutes.digits < 2 || minutes.value > 59) return false;
    return set_offset(static_cast<int32_t>((hours.value * 60) + minutes.value) * (negative ? -60'000 : 60'000));
  }

  bool read_zone() {
    const auto at_sign = [this] { return rest_.starts_with('+') || rest_.starts_with('-'); };
    if (at_sign()) return read_offset(2, "", true);
    if (match_name(rest_, "GMT") > 0) {
      rest_.remove_prefix(3);
      return at_sign() ? read_offset(1, ":", true) : set_offset(0);
    }
    size_t longest = 0;
    for (const ZoneName& name : mask_.zone_names_) {
      const size_t size = std::max(match_name(rest_, name.full), match_name(rest_, name.brief));
      if (size <= longest) continue;
      longest = size;
      offset_ = name.offset;
      own_name_ = &name < mask_.zone_names_.data() + 2 ? &name : nullptr;
    }
    rest_.remove_prefix(longest);
    return longest > 0;
  }

  std::optional<PreciseDate> resolve(bool lenient) const {
    const std::optional<int64_t> wall = fields_.wall_time();
    if (!wall) return std::nullopt;
    const TimeZone::Period period = mask_.zone().period_at_wall(*wall);
    int32_t offset = offset_.value_or(period.offset);
    // The zone's own names follow its standard time of that day, which may not be today's.
    if (own_name_ != nullptr) offset += period.offset - period.saving - mask_.zone().standard_offset();
    Date date{};
    if (__builtin_sub_overflow(*wall, offset, &date.millis)) return std::nullopt;
    // Only the fields that the text gave are checked, so a date alone is fine where clocks skip midnight.
    if (!lenient && !fields_.agree_with(offset_ ? *wall : mask_.zone().to_wall(date))) return std::nullopt;
    return PreciseDate{date, nanos_};
  }

  const DateMask& mask_;
  std::string_view rest_;
  DateFields fields_;
  uint32_t nanos_ = 0;
  std::optional<int32_t> offset_;
  const ZoneName* own_name_ = nullptr;
  std::optional<DateField> year_at_window_edge_;
};

std::optional<PreciseDate> DateMask::read(std::string_view text, size_t* end) const {
  if (end != nullptr) *end = text.size();
  if (PreciseDate time; layout_ && text.size() == layout_->size() && layout_->read(text.data(), zone(), time))
    return time;
  if (reads_jdbc_form_) {
    if (const auto time = Reader(*this, text).read_jdbc_form()) return time;
  }
  Reader reader(*this, text);
  const std::optional<PreciseDate> time = reader.read_by_mask();
  if (end != nullptr) *end -= reader.unread();
  return time;
}

}  // namespace samovar
