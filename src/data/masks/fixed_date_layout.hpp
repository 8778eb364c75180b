#pragma once

#include <array>
#include <optional>
#include <span>

#include "data/digits.hpp"
#include "data/masks/date_pattern.hpp"
#include "data/time/calendar.hpp"

namespace samovar {

// An instant as a Date and the nanoseconds past it.
struct PreciseDate {
  Date date{};
  uint32_t nanos = 0;

  static PreciseDate of(Date date) { return {date}; }
  static PreciseDate of(Timestamp time) {
    const auto narrow = static_cast<int64_t>(time.nanos);
    const Date date = narrow == time.nanos ? Date{floor_div(narrow, nanos_per_milli)} : to_date(time);
    return {date, static_cast<uint32_t>(time.nanos - to_timestamp(date).nanos)};
  }
  template <class DateOrTimestamp>
  DateOrTimestamp as() const {
    if constexpr (std::is_same_v<DateOrTimestamp, Date>) {
      return date;
    } else {
      return {to_timestamp(date).nanos + nanos};
    }
  }
};

// The quick way to read and write under a mask whose fields are all numbers at fixed places, such as `yyyy-MM-dd`
// or `dd.MM.yyyy HH:mm:ss.SSS`. It takes only valid dates from 1583 to 9999; what it declines goes to DateMask.
class FixedDateLayout {
 public:
  static constexpr size_t max_size = 32;
  static constexpr uint32_t first_year = 1583;
  static constexpr int64_t first_day = gregorian_day_number(first_year, 1, 1);
  static constexpr int64_t end_day = gregorian_day_number(10'000, 1, 1);

  // Empty when the mask has another shape. With `fractions`, more than three S are decimals of a second.
  static std::optional<FixedDateLayout> of(std::span<const DateToken> tokens, bool fractions);

  uint32_t size() const { return size_; }
  // The text with every digit 0.
  const std::array<char, max_size>& blank() const { return blank_; }
  // Where the text has each digit of `yyyyMMddHHmmssSSSSSSSSS`, if it has.
  std::optional<uint32_t> place_of_digit(uint32_t digit) const;

  // Reads size() bytes.
  [[gnu::always_inline]] bool read(const char* text, const TimeZone& zone, PreciseDate& out) const {
    uint64_t wrong = mismatch(text, size_ - 8);
    for (uint32_t at = 0; at + 8 < size_; at += 8) wrong |= mismatch(text, at);
    const uint32_t year = (read_pair(text + year_) * 100) + read_pair(text + year_ + 2);
    const uint32_t month = read_pair(text + month_);
    const uint32_t day = read_pair(text + day_);
    if (wrong != 0 || year < first_year || month - 1 >= 12) return false;
    if (day - 1 >= month_lengths[month - 1] && !(month == 2 && day == 29 && days_in_month(year, 2) == 29)) return false;
    int64_t wall = gregorian_day_number(year, month, day) * millis_per_day;
    out.nanos = 0;
    if (hour_ != absent) {
      const uint32_t hour = read_pair(text + hour_);
      const uint32_t minute = read_pair(text + minute_);
      const uint32_t second = second_ == absent ? 0 : read_pair(text + second_);
      if (hour >= 24 || minute >= 60 || second >= 60) return false;
      wall += ((((hour * 60) + minute) * 60) + second) * 1000;
      if (fraction_size_ != 0) {
        uint32_t nanos = 0;
        for (uint32_t at = 0; at < fraction_size_; ++at) nanos = (nanos * 10) + (text[fraction_ + at] - '0');
        nanos *= powers_of_ten[9 - fraction_size_];
        wall += nanos / nanos_per_milli;
        out.nanos = nanos % nanos_per_milli;
      }
    }
    out.date = zone.from_wall(wall);
    return zone.to_wall(out.date) == wall;
  }

  // Writes size() bytes, or none when it declines.
  [[gnu::always_inline]] bool write(PreciseDate time, const TimeZone& zone, char* out) const {
    const uint64_t since_first = static_cast<uint64_t>(zone.to_wall(time.date)) - (first_day * millis_per_day);
    if (since_first >= (end_day - first_day) * millis_per_day) return false;
    const CivilDate date = gregorian_date(static_cast<int64_t>(since_first / millis_per_day) + first_day);
    for (uint32_t at = 0; at + 8 < size_; at += 8) store_word(out + at, load_word(&blank_[at]));
    store_word(out + size_ - 8, load_word(&blank_[size_ - 8]));
    write_pair(static_cast<uint32_t>(date.year) / 100, out + year_);
    write_pair(static_cast<uint32_t>(date.year) % 100, out + year_ + 2);
    write_pair(date.month, out + month_);
    write_pair(date.day, out + day_);
    if (hour_ == absent) return true;
    const auto millis = static_cast<uint32_t>(since_first % millis_per_day);
    write_pair(millis / 3'600'000, out + hour_);
    write_pair(millis / 60'000 % 60, out + minute_);
    if (second_ != absent) write_pair(millis / 1000 % 60, out + second_);
    if (fraction_size_ == 0) return true;
    out[fraction_] = static_cast<char>('0' + (millis / 100 % 10));
    write_pair(millis % 100, out + fraction_ + 1);
    if (fraction_size_ == 3) return true;
    uint64_t digits = (split_eight_digits(time.nanos) | in_every_byte('0')) >> 16;
    for (uint32_t at = 3; at < fraction_size_; ++at, digits >>= 8) out[fraction_ + at] = static_cast<char>(digits);
    return true;
  }

 private:
  static constexpr uint32_t absent = ~0U;

  static constexpr std::array<uint8_t, 12> month_lengths{31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
  static constexpr auto digit_pairs = [] {
    std::array<uint16_t, 100> pairs{};
    for (uint16_t value = 0; value < 100; ++value) pairs[value] = 0x3030 + (value / 10) + ((value % 10) << 8);
    return pairs;
  }();

  static uint32_t read_pair(const char* text) { return (text[0] * 10) + text[1] - ('0' * 11); }
  static void write_pair(uint32_t value, char* out) { std::memcpy(out, &digit_pairs[value], 2); }

  uint64_t mismatch(const char* text, uint32_t at) const {
    const uint64_t difference = load_word(text + at) ^ load_word(&blank_[at]);
    return bytes_above_nine(difference) | (difference & load_word(&literals_[at]));
  }

  std::array<char, max_size> blank_{};
  std::array<char, max_size> literals_{};  // All ones outside the fields.
  uint32_t size_ = 0;
  uint32_t year_ = absent, month_ = absent, day_ = absent;
  uint32_t hour_ = absent, minute_ = absent, second_ = absent, fraction_ = absent;
  uint32_t fraction_size_ = 0;
};

}  // namespace samovar
