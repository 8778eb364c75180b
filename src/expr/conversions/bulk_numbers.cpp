#include "expr/conversions/avx2.hpp"
#include "expr/conversions/bulk.hpp"

namespace samovar::conversions {
namespace {

constexpr int max_decimals = 7;

constexpr size_t layout_index(size_t zeros_in_front, size_t zeros_behind, size_t negative) {
  return (((negative * 16) + zeros_behind) * 16) + zeros_in_front;
}

#ifdef __x86_64__
using namespace avx2;

// Taking 64 bits from each lane of two vectors of Text gives the rows 0, 2, 1, 3.
constexpr int row_order = 0b11'01'10'00;

// Exponents from 0 to max_decimals.
[[SAMOVAR_AVX2]] inline __m256d ten_to(__m256i exponents) {
  const __m256i powers = _mm256_setr_epi32(1, 10, 100, 1000, 10'000, 100'000, 1'000'000, 10'000'000);
  return to_doubles(_mm256_permutevar8x32_epi32(powers, exponents) & _mm256_set1_epi64x(0xFFFF'FFFF));
}

// One Text in each lane, taken apart. `negative` and `decimals` are in every byte.
struct Spelling {
  __m256i fours, negative, decimals, faults;
};

template <bool WithPoint>
[[SAMOVAR_AVX2]] inline Spelling take_apart(__m256i text, char point) {
  const __m256i zero = _mm256_setzero_si256();
  const __m256i size = _mm256_shuffle_epi8(text, zero);
  Spelling spelling{.negative = _mm256_shuffle_epi8(_mm256_cmpeq_epi8(text, each_byte('-')), each_byte(4)),
                    .decimals = zero};
  // Where each of 16 right-aligned digits is in the Text, whose characters start at byte 4.
  __m256i sources = _mm256_add_epi8(
      size, in_both_lanes(_mm_setr_epi8(-12, -11, -10, -9, -8, -7, -6, -5, -4, -3, -2, -1, 0, 1, 2, 3)));
  if constexpr (WithPoint) {
    // With several points the sum is no place, but then one of them is left among the digits and is a fault.
    const __m256i places = in_both_lanes(_mm_setr_epi8(0, 0, 0, 0, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15));
    const __m256i sums = _mm256_sad_epu8(_mm256_cmpeq_epi8(text, each_byte(point)) & places, zero);
    const __m256i place = _mm256_shuffle_epi8(_mm256_add_epi8(sums, _mm256_bsrli_epi128(sums, 8)), zero);
    sources = _mm256_add_epi8(sources, ~_mm256_cmpgt_epi8(sources, place));
    spelling.decimals = _mm256_sign_epi8(_mm256_sub_epi8(_mm256_add_epi8(size, each_byte(3)), place), place);
  }
  const __m256i outside = _mm256_cmpgt_epi8(_mm256_sub_epi8(each_byte(4), spelling.negative), sources);
  const __m256i digits = _mm256_shuffle_epi8(_mm256_sub_epi8(text, each_byte('0')), sources | outside);
  const __m256i too_long = _mm256_subs_epu8(text, in_both_lanes(_mm_setr_epi32(Text::inline_capacity, -1, -1, -1)));
  const __m256i no_digits = _mm256_bsrli_epi128(outside, 15);
  spelling.faults = too_long | no_digits | _mm256_subs_epu8(digits, each_byte(9)) |
                    _mm256_subs_epu8(spelling.decimals, each_byte(max_decimals));
  spelling.fours = join_four_digits(digits);
  return spelling;
}

template <class T>
[[SAMOVAR_AVX2]] size_t read_numbers(const Text* text, size_t row, size_t rows, char point, Stored<T>* out,
                                     RowsLeft& left) {
  constexpr bool with_point = !std::is_same_v<T, int64_t>;
  for (; row + 4 <= rows; row += 4) {
    const Spelling a = take_apart<with_point>(load_vector(text + row), point);
    const Spelling b = take_apart<with_point>(load_vector(text + row + 2), point);
    const __m256i eights = _mm256_madd_epi16(_mm256_packus_epi32(a.fours, b.fours), _mm256_set1_epi32(0x0001'2710));
    const __m256i magnitude =
        _mm256_add_epi64(_mm256_mul_epu32(eights, _mm256_set1_epi64x(100'000'000)), _mm256_srli_epi64(eights, 32));
    const __m256i negative = _mm256_unpacklo_epi64(a.negative, b.negative);
    const __m256i decimals = _mm256_srli_epi64(_mm256_unpacklo_epi64(a.decimals, b.decimals), 56);
    const __m256i unscaled = _mm256_sub_epi64(magnitude ^ negative, negative);
    if constexpr (std::is_same_v<T, int64_t>) {
      store_vector(out + row, _mm256_permute4x64_epi64(unscaled, row_order));
    } else if constexpr (std::is_same_v<T, double>) {
      const __m256i bits =
          _mm256_castpd_si256(to_doubles(magnitude) / ten_to(decimals)) | _mm256_slli_epi64(negative, 63);
      store_vector(out + row, _mm256_permute4x64_epi64(bits, row_order));
    } else {
      const __m256i heads =
          _mm256_slli_epi64(decimals, 32) | _mm256_set1_epi64x(Text::inline_capacity);  // See SmallDecimal.
      store_vector(out + row, _mm256_unpacklo_epi64(heads, unscaled));
      store_vector(out + row + 2, _mm256_unpackhi_epi64(heads, unscaled));
    }
    const __m256i faults = _mm256_unpacklo_epi64(a.faults, b.faults) | _mm256_unpackhi_epi64(a.faults, b.faults);
    if (_mm256_testz_si256(faults, faults) == 0) [[unlikely]] {
      const __m256i fine = _mm256_permute4x64_epi64(_mm256_cmpeq_epi64(faults, _mm256_setzero_si256()), row_order);
      left.add(row, _mm256_movemask_pd(_mm256_castsi256_pd(fine)) ^ 0b1111);
    }
  }
  return row;
}

// Four values times 10^decimals, as whole doubles with their signs.
struct Scaled {
  __m256d values;
  int exact;  // A bit for each.
};

[[SAMOVAR_AVX2]] inline __m256d magnitude_of(__m256d values) { return _mm256_andnot_pd(_mm256_set1_pd(-0.0), values); }

[[SAMOVAR_AVX2]] inline Scaled from_integers(__m256i integers, __m256i also_needed) {
  const __m256i excess = _mm256_srli_epi64(_mm256_add_epi64(integers, _mm256_set1_epi64x(int64_t{1} << 50)), 51);
  const __m256i fine = _mm256_cmpeq_epi64(excess, _mm256_setzero_si256()) & also_needed;
  return {to_doubles(integers), _mm256_movemask_pd(_mm256_castsi256_pd(fine))};
}

[[SAMOVAR_AVX2]] inline Scaled scale(const int64_t* source, int /*decimals*/, bool /*may_round*/) {
  return from_integers(load_vector(source), each_byte(-1));
}

[[SAMOVAR_AVX2]] inline Scaled scale(const Text* source, int decimals, bool /*may_round*/) {
  const __m256i heads =
      _mm256_permute4x64_epi64(_mm256_unpacklo_epi64(load_vector(source), load_vector(source + 2)), row_order);
  const __m256i tails =
      _mm256_permute4x64_epi64(_mm256_unpackhi_epi64(load_vector(source), load_vector(source + 2)), row_order);
  const __m256i padding = _mm256_sub_epi64(_mm256_set1_epi64x(decimals), _mm256_srli_epi64(heads, 32));
  const __m256i small =
      _mm256_cmpeq_epi64(_mm256_slli_epi64(heads, 32), _mm256_set1_epi64x(Text::inline_capacity << 32));
  Scaled scaled = from_integers(tails, _mm256_andnot_si256(padding, small));
  scaled.values *= ten_to(padding);
  return scaled;
}

// The vector form of PlainNumberWriter::write(double).
[[SAMOVAR_AVX2]] inline Scaled scale(const double* source, int decimals, bool may_round) {
  const __m256d values = _mm256_loadu_pd(source);
  const __m256d factor = _mm256_set1_pd(exact_powers_of_ten[decimals]);
  const __m256d product = values * factor;
  const __m256d rounded = _mm256_round_pd(product, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC);
  if (!may_round) return {rounded, _mm256_movemask_pd(_mm256_cmp_pd(rounded / factor, values, _CMP_EQ_OQ))};
  const __m256d half = _mm256_set1_pd(0.5);
  const __m256d error = _mm256_fmsub_pd(values, factor, product);
  const __m256d false_tie = _mm256_and_pd(_mm256_cmp_pd(magnitude_of(product - rounded), half, _CMP_EQ_OQ),
                                          _mm256_cmp_pd(error, _mm256_setzero_pd(), _CMP_NEQ_OQ));
  const __m256d past_tie = product + _mm256_or_pd(half, _mm256_and_pd(error, _mm256_set1_pd(-0.0)));
  return {_mm256_blendv_pd(rounded, past_tie, false_tie),
          _mm256_movemask_pd(_mm256_cmp_pd(magnitude_of(product), half, _CMP_NEQ_OQ))};
}

[[SAMOVAR_AVX2]] inline __m256i split_eight_digits(__m256d values) {
  const __m256i whole = to_integers(values);
  const __m256i high = _mm256_srli_epi64(_mm256_mul_epu32(whole, _mm256_set1_epi64x(3'518'437'209)), 45);
  const __m256i low = _mm256_sub_epi64(whole, _mm256_mul_epu32(high, _mm256_set1_epi64x(10'000)));
  return split_four_digits(high | _mm256_slli_epi64(low, 32));
}

// Returns 1 when the text is too long.
[[SAMOVAR_AVX2]] inline uint32_t lay_out(__m128i digits, uint32_t negative, const BulkNumberWriter::Layout* layouts,
                                         Text* out) {
  const uint32_t nonzero = _mm_movemask_epi8(_mm_cmpgt_epi8(digits, _mm_setzero_si128()));
  const auto& layout = layouts[layout_index(_tzcnt_u32(nonzero | 0x8000), _lzcnt_u32(nonzero | 1) - 16, negative & 1)];
  store_lane(out, _mm_shuffle_epi8(digits, load_lane(&layout.picks)) | load_lane(&layout.fill));
  return layout.fill[0] == 0 ? 1 : 0;
}

template <class Source>
[[SAMOVAR_AVX2]] size_t write_numbers(const Source* source, size_t row, size_t rows, int decimals, bool may_round,
                                      const BulkNumberWriter::Layout* layouts, Text* out, RowsLeft& left) {
  for (; row + 4 <= rows; row += 4) {
    const Scaled scaled = scale(source + row, decimals, may_round);
    const uint32_t signs = _mm256_movemask_pd(scaled.values);
    const __m256d magnitude = magnitude_of(scaled.values);
    const int in_range = _mm256_movemask_pd(_mm256_cmp_pd(magnitude, _mm256_set1_pd(1e15), _CMP_LT_OQ));
    const __m256d upper = _mm256_floor_pd((magnitude + 0.5) * 1e-8);
    const __m256i high = split_eight_digits(upper);
    const __m256i low = split_eight_digits(_mm256_fnmadd_pd(upper, _mm256_set1_pd(1e8), magnitude));
    const __m256i even = _mm256_unpacklo_epi64(high, low);
    const __m256i odd = _mm256_unpackhi_epi64(high, low);
    uint32_t declined = (scaled.exact & in_range) ^ 0b1111;
    declined |= lay_out(_mm256_castsi256_si128(even), signs, layouts, out + row);
    declined |= lay_out(_mm256_castsi256_si128(odd), signs >> 1, layouts, out + row + 1) << 1;
    declined |= lay_out(_mm256_extracti128_si256(even, 1), signs >> 2, layouts, out + row + 2) << 2;
    declined |= lay_out(_mm256_extracti128_si256(odd, 1), signs >> 3, layouts, out + row + 3) << 3;
    if (declined != 0) [[unlikely]]
      left.add(row, declined);
  }
  return row;
}
#endif

BulkNumberWriter::Layout make_layout(int whole, int fraction, bool negative, int decimals, char point) {
  BulkNumberWriter::Layout layout{};
  layout.picks.fill(-1);
  const int size = (negative ? 1 : 0) + whole + (fraction > 0 ? fraction + 1 : 0);
  if (size > static_cast<int>(Text::inline_capacity) || whole + decimals > 16) return layout;
  layout.fill[0] = static_cast<char>(size);
  size_t at = 4;
  if (negative) layout.fill[at++] = '-';
  for (int place = -whole; place < fraction; ++place) {
    if (place == 0) layout.fill[at++] = point;
    layout.picks[at] = static_cast<int8_t>(16 - decimals + place);
    layout.fill[at++] = '0';
  }
  return layout;
}

}  // namespace

template <class T>
Selection read_numbers_in_bulk([[maybe_unused]] const Column& text, size_t rows, [[maybe_unused]] char point,
                               [[maybe_unused]] BulkBuilder<T>& out) {
  RowsLeft left;
  size_t done = 0;
#ifdef __x86_64__
  if (suits_bulk(text)) {
    const Text* texts = text.view<Text>().values;
    if (has_instructions(InstructionSet::Avx512)) done = read_numbers_wide(texts, rows, point, out, left);
    done = read_numbers<T>(texts, done, rows, point, out.values(), left);
  }
#endif
  return left.finish(done, rows);
}

// Six decimals leave nine digits for the whole part.
BulkNumberWriter::BulkNumberWriter(Type type, const PlainNumberShape& shape)
    : shape_(shape),
      decimals_(type == Type::Integer ? 0 : std::min(shape.max_fraction, max_decimals - 1)),
      may_round_(decimals_ == shape.max_fraction) {
  if (shape.min_fraction > decimals_) return;
  layouts_.resize(layout_index(0, 0, 2));
  for (const bool negative : {false, true}) {
    for (int behind = 0; behind < 16; ++behind) {
      for (int in_front = 0; in_front < 16; ++in_front) {
        layouts_[layout_index(in_front, behind, negative ? 1 : 0)] =
            make_layout(std::max(16 - decimals_ - in_front, shape.min_integer),
                        std::max(decimals_ - behind, shape.min_fraction), negative, decimals_, shape.point);
      }
    }
  }
}

template <class T>
Selection BulkNumberWriter::write([[maybe_unused]] const Column& values, size_t rows,
                                  [[maybe_unused]] BulkBuilder<Text>& out) const {
  RowsLeft left;
  size_t done = 0;
#ifdef __x86_64__
  if (!layouts_.empty() && suits_bulk(values)) {
    const Stored<T>* source = values.view<T>().values;
    if (has_instructions(InstructionSet::Avx512)) done = write_wide(source, rows, out, left);
    done = write_numbers(source, done, rows, decimals_, may_round_, layouts_.data(), out.values(), left);
  }
#endif
  return left.finish(done, rows);
}

template Selection read_numbers_in_bulk(const Column&, size_t, char, BulkBuilder<int64_t>&);
template Selection read_numbers_in_bulk(const Column&, size_t, char, BulkBuilder<double>&);
template Selection read_numbers_in_bulk(const Column&, size_t, char, BulkBuilder<Decimal>&);
template Selection BulkNumberWriter::write<int64_t>(const Column&, size_t, BulkBuilder<Text>&) const;
template Selection BulkNumberWriter::write<double>(const Column&, size_t, BulkBuilder<Text>&) const;
template Selection BulkNumberWriter::write<Decimal>(const Column&, size_t, BulkBuilder<Text>&) const;

}  // namespace samovar::conversions
