#include "expr/conversions/avx2.hpp"
#include "expr/conversions/bulk.hpp"

namespace samovar::conversions {
namespace {

#ifdef __x86_64__
using namespace avx2;

using Eight = uint32_t __attribute__((vector_size(32)));  // One field of eight rows.

[[SAMOVAR_AVX2]] inline Eight as_eight(auto vector) { return reinterpret_cast<Eight>(vector); }
[[SAMOVAR_AVX2]] inline __m256i as_bytes(Eight vector) { return reinterpret_cast<__m256i>(vector); }

// Between four vectors with a field each, and four whose lanes hold the fields of the rows n and n + 4.
struct Square {
  __m256i vectors[4];
};

[[SAMOVAR_AVX2]] inline Square transposed(const Square& square) {
  const auto& [a, b, c, d] = square.vectors;
  const __m256i low_ab = _mm256_unpacklo_epi32(a, b);
  const __m256i low_cd = _mm256_unpacklo_epi32(c, d);
  const __m256i high_ab = _mm256_unpackhi_epi32(a, b);
  const __m256i high_cd = _mm256_unpackhi_epi32(c, d);
  return {{_mm256_unpacklo_epi64(low_ab, low_cd), _mm256_unpackhi_epi64(low_ab, low_cd),
           _mm256_unpacklo_epi64(high_ab, high_cd), _mm256_unpackhi_epi64(high_ab, high_cd)}};
}

// The digits of `yyyyMMddHHmmssSSS`, in that order, each have a place in a layout's text.
constexpr int digit_count = 17;
constexpr int8_t none = -1;

class DateScanner {
 public:
  [[SAMOVAR_AVX2]] explicit DateScanner(const FixedDateLayout& layout) : size_(layout.size()) {
    std::array<uint8_t, FixedDateLayout::max_size> limits{};
    std::fill(limits.begin() + size_, limits.end(), 0xFF);
    // Eight fields of 16 bits (year, month, day, nothing, hour, minute, second, millisecond) come from two pairs of
    // digits each, the hundreds and the units, and each digit from one of the two halves of the text.
    constexpr std::array<int, digit_count> targets{0, 1, 16, 17, 18, 19, 20, 21, 24, 25, 26, 27, 28, 29, 15, 30, 31};
    std::array<std::array<int8_t, 32>, 2> picks{};
    for (auto& half : picks) half.fill(none);
    for (int digit = 0; digit < digit_count; ++digit) {
      if (const auto place = layout.place_of_digit(digit)) {
        limits[*place] = 9;
        picks[*place / 16][targets[digit]] = static_cast<int8_t>(*place % 16);
      }
    }
    for (size_t half = 0; half < 2; ++half) {
      halves_[half] = {in_both_lanes(load_lane(&layout.blank()[16 * half])),
                       in_both_lanes(load_lane(&limits[16 * half])), in_both_lanes(load_lane(picks[half].data())),
                       in_both_lanes(load_lane(&picks[half][16]))};
    }
  }

  // Gives year * 16 + month, day, minute of the day and millisecond of the minute; or zeros for a text that is wrong.
  [[SAMOVAR_AVX2]] __m256i scan(const Text& first, const Text& second) const {
    __m256i faults = _mm256_setr_m128i(_mm_cvtsi32_si128(static_cast<int>(first.size() ^ size_)),
                                       _mm_cvtsi32_si128(static_cast<int>(second.size() ^ size_)));
    __m256i hundreds = _mm256_setzero_si256();
    __m256i units = hundreds;
    const char* first_bytes = first.data();
    const char* second_bytes = second.data();
    const auto take = [&](const Half& half, size_t at) __attribute__((target("avx2"), always_inline)) {
      const __m256i digits = _mm256_loadu2_m128i(reinterpret_cast<const __m128i*>(second_bytes + at),
                                                 reinterpret_cast<const __m128i*>(first_bytes + at)) ^
                             half.blank;
      faults |= _mm256_subs_epu8(digits, half.limits);
      hundreds |= _mm256_shuffle_epi8(digits, half.hundreds);
      units |= _mm256_shuffle_epi8(digits, half.units);
    };
    take(halves_[0], 0);
    if (size_ > 16) take(halves_[1], 16);
    const __m256i fields =
        _mm256_add_epi16(_mm256_mullo_epi16(join_two_digits(hundreds), _mm256_set1_epi16(100)), join_two_digits(units));
    faults |= _mm256_subs_epu16(fields, in_both_lanes(_mm_setr_epi16(9999, 12, 31, 0, 23, 59, 59, 999)));
    faults |=
        _mm256_subs_epu16(in_both_lanes(_mm_setr_epi16(FixedDateLayout::first_year, 1, 0, 0, 0, 0, 0, 0)), fields);
    const __m256i fine =
        _mm256_cmpeq_epi64(faults | _mm256_shuffle_epi32(faults, 0b01'00'11'10), _mm256_setzero_si256());
    return _mm256_madd_epi16(fields & fine, in_both_lanes(_mm_setr_epi16(16, 1, 1, 0, 60, 1, 1000, 1)));
  }

 private:
  struct Half {
    __m256i blank, limits, hundreds, units;
  };

  Half halves_[2];
  size_t size_;
};

[[SAMOVAR_AVX2]] inline __m256i to_millis(__m128i days, __m128i millis) {
  return _mm256_add_epi64(_mm256_mul_epi32(_mm256_cvtepi32_epi64(days), _mm256_set1_epi64x(millis_per_day)),
                          _mm256_cvtepi32_epi64(millis));
}

// The vector form of FixedDateLayout::read, which gets 29 February.
template <class T>
[[SAMOVAR_AVX2]] size_t read_dates(const Text* text, size_t rows, const FixedDateLayout& layout, const TimeZone& zone,
                                   T* out, RowsLeft& left) {
  const DateScanner scanner(layout);
  const int32_t fixed_offset = zone.standard_offset();
  size_t row = 0;
  for (; row + 8 <= rows; row += 8) {
    Square square;
#pragma GCC unroll 4
    for (size_t n = 0; n < 4; ++n) square.vectors[n] = scanner.scan(text[row + n], text[row + n + 4]);
    square = transposed(square);
    const Eight month = as_eight(square.vectors[0]) & 15;
    const Eight day = as_eight(square.vectors[1]) - 1;
    const Eight early = as_eight(month <= 2);
    const Eight year = (as_eight(square.vectors[0]) >> 4) + early;
    const Eight century = (year * 5243) >> 19;
    const __m256i days = as_bytes(((1461 * year) >> 2) - century + (century >> 2) +
                                  (((979 * (month + (early & 12))) - 2919) >> 5) + day - 719'468);
    const __m256i millis = as_bytes((as_eight(square.vectors[2]) * 60'000) + as_eight(square.vectors[3]));
    const Eight month_length = 30 + ((month + (month >> 3)) & 1) - (as_eight(month == 2) & 2);
    uint32_t declined = _mm256_movemask_ps(reinterpret_cast<__m256>(day >= month_length));
    alignas(32) std::array<int64_t, 8> walls;
    store_vector(walls.data(), to_millis(_mm256_castsi256_si128(days), _mm256_castsi256_si128(millis)));
    store_vector(&walls[4], to_millis(_mm256_extracti128_si256(days, 1), _mm256_extracti128_si256(millis, 1)));
    if (zone.is_fixed()) {
      for (size_t n = 0; n < 8; ++n) out[row + n] = PreciseDate{{walls[n] - fixed_offset}}.as<T>();
    } else {
      for (size_t n = 0; n < 8; ++n) {
        const Date date = zone.from_wall(walls[n]);
        declined |= static_cast<uint32_t>(zone.to_wall(date) != walls[n]) << n;
        out[row + n] = PreciseDate{date}.as<T>();
      }
    }
    if (declined != 0) [[unlikely]]
      left.add(row, declined);
  }
  return row;
}

class DatePrinter {
 public:
  static constexpr size_t slot_size = FixedDateLayout::max_size;

  explicit DatePrinter(const FixedDateLayout& layout)
      : last_digit_(layout.place_of_digit(digit_count - 1)), size_(layout.size()) {
    picks_.fill(none);
    for (int8_t digit = 0; digit < 16; ++digit) {
      if (const auto place = layout.place_of_digit(digit)) picks_[4 + *place] = digit;
    }
    store(fill_.data(), size_);
    std::ranges::copy(layout.blank(), &fill_[4]);
  }

  // The last digit of the milliseconds is not among the sixteen. It must not be one of the Text's own four bytes.
  bool is_usable() const { return last_digit_.value_or(4) >= 4; }

  [[SAMOVAR_AVX2]] void print(__m128i digits, uint32_t last_digit, Text* out, char* slot) const {
    const __m128i text = _mm_shuffle_epi8(digits, load_lane(picks_.data())) | load_lane(fill_.data());
    if (size_ <= Text::inline_capacity) return store_lane(out, text);
    store_lane(out, _mm_insert_epi64(text, reinterpret_cast<intptr_t>(slot), 1));
    store_vector(slot, _mm256_shuffle_epi8(in_both_lanes(digits), load_vector(&picks_[4])) | load_vector(&fill_[4]));
    if (last_digit_) slot[*last_digit_] = static_cast<char>('0' + last_digit);
  }

 private:
  // The size, as in a Text, and then the whole text.
  std::array<int8_t, 4 + slot_size> picks_{};
  std::array<char, 4 + slot_size> fill_{};
  std::optional<uint32_t> last_digit_;
  uint32_t size_;
};

struct DayAndTime {
  __m128i days, millis;
  uint32_t out_of_range;
};

// Days count from the layout's first.
[[SAMOVAR_AVX2]] inline DayAndTime split_walls(const Date* dates, int64_t offset) {
  constexpr int64_t span = (FixedDateLayout::end_day - FixedDateLayout::first_day) * millis_per_day;
  const __m256i since =
      _mm256_add_epi64(load_vector(dates), _mm256_set1_epi64x(offset - (FixedDateLayout::first_day * millis_per_day)));
  const __m256d days = _mm256_floor_pd((to_doubles(since) + 0.5) * (1.0 / millis_per_day));
  return {_mm256_cvttpd_epi32(days),
          _mm256_cvttpd_epi32(_mm256_fnmadd_pd(days, _mm256_set1_pd(millis_per_day), to_doubles(since))),
          static_cast<uint32_t>(_mm256_movemask_pd(
              _mm256_castsi256_pd(since | _mm256_cmpgt_epi64(since, _mm256_set1_epi64x(span - 1)))))};
}

// The vector form of FixedDateLayout::write.
[[SAMOVAR_AVX2]] size_t write_dates(const Date* dates, size_t rows, int64_t offset, const DatePrinter printer,
                                    Text* out, char* slots, RowsLeft& left) {
  size_t row = 0;
  for (; row + 8 <= rows; row += 8) {
    const DayAndTime low = split_walls(dates + row, offset);
    const DayAndTime high = split_walls(dates + row + 4, offset);
    constexpr auto first_day = static_cast<uint32_t>(FixedDateLayout::first_day + 719'468);
    const Eight quarters = (4 * (as_eight(_mm256_setr_m128i(low.days, high.days)) + first_day)) + 3;
    const Eight in_century = (quarters % 146'097) | 3;
    const Eight since_march = in_century % 1461 / 4;
    const Eight months = (2141 * since_march) + 197'913;
    const Eight early = as_eight(since_march >= 306);
    const Eight year = (100 * (quarters / 146'097)) + (in_century / 1461) - early;
    const Eight month_and_day = (100 * ((months >> 16) - (early & 12))) + ((months & 0xFFFF) / 2141) + 1;
    const Eight millis = as_eight(_mm256_setr_m128i(low.millis, high.millis));
    const Eight minutes = millis / 60'000;
    const Eight hour_and_minute = minutes + (40 * ((minutes * 1093) >> 16));
    const Eight hundredths = ((millis % 60'000) * 52'429) >> 19;
    const Eight last_digits = (millis % 60'000) - (10 * hundredths);
    const Square digits =
        transposed({{split_four_digits(as_bytes(year)), split_four_digits(as_bytes(month_and_day)),
                     split_four_digits(as_bytes(hour_and_minute)), split_four_digits(as_bytes(hundredths))}});
#pragma GCC unroll 4
    for (size_t n = 0; n < 4; ++n) {
      const size_t at = row + n;
      printer.print(_mm256_castsi256_si128(digits.vectors[n]), last_digits[n], out + at,
                    slots + (at * DatePrinter::slot_size));
      printer.print(_mm256_extracti128_si256(digits.vectors[n], 1), last_digits[n + 4], out + at + 4,
                    slots + ((at + 4) * DatePrinter::slot_size));
    }
    left.add(row, low.out_of_range | (high.out_of_range << 4));
  }
  return row;
}
#endif

}  // namespace

template <class T>
Selection read_dates_in_bulk([[maybe_unused]] const Column& text, size_t rows,
                             [[maybe_unused]] const FixedDateLayout& layout, [[maybe_unused]] const TimeZone& zone,
                             [[maybe_unused]] BulkBuilder<T>& out) {
  RowsLeft left;
  size_t done = 0;
#ifdef __x86_64__
  if (suits_bulk(text) && !layout.place_of_digit(digit_count))
    done = read_dates(text.view<Text>().values, rows, layout, zone, out.values(), left);
#endif
  return left.finish(done, rows);
}

Selection write_dates_in_bulk([[maybe_unused]] const Column& dates, size_t rows,
                              [[maybe_unused]] const FixedDateLayout& layout, [[maybe_unused]] const TimeZone& zone,
                              [[maybe_unused]] BulkBuilder<Text>& out) {
  RowsLeft left;
  size_t done = 0;
#ifdef __x86_64__
  if (const DatePrinter printer(layout); suits_bulk(dates) && dates.type() == Type::Date && printer.is_usable()) {
    const Date* values = dates.view<Date>().values;
    std::vector<Date> walls(zone.is_fixed() ? 0 : rows);
    for (size_t row = 0; row < walls.size(); ++row) walls[row].millis = zone.to_wall(values[row]);
    const auto slots = std::make_shared<Buffer>(rows * DatePrinter::slot_size);
    if (layout.size() > Text::inline_capacity) out.keep(slots);
    done = write_dates(zone.is_fixed() ? values : walls.data(), rows, zone.is_fixed() ? zone.standard_offset() : 0,
                       printer, out.values(), slots->data(), left);
  }
#endif
  return left.finish(done, rows);
}

template Selection read_dates_in_bulk(const Column&, size_t, const FixedDateLayout&, const TimeZone&,
                                      BulkBuilder<Date>&);
template Selection read_dates_in_bulk(const Column&, size_t, const FixedDateLayout&, const TimeZone&,
                                      BulkBuilder<Timestamp>&);

}  // namespace samovar::conversions
