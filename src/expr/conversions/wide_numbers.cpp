// BulkNumberWriter with AVX-512. It also takes texts that are too long to be inline, up to 16 bytes.

#include "data/text_vectors.hpp"
#include "expr/conversions/bulk.hpp"

#ifdef __x86_64__

namespace samovar::conversions {
namespace {

using namespace text_vectors;

constexpr int digit_count = 15;

// Eight values times 10^decimals.
struct Scaled {
  __m512d magnitudes;
  __mmask8 negative, exact;
};

[[SAMOVAR_AVX512]] inline Scaled from_integers(__m512i integers, __mmask8 exact) {
  return {_mm512_abs_pd(_mm512_cvtepi64_pd(integers)), _mm512_movepi64_mask(integers), exact};
}

[[SAMOVAR_AVX512]] inline Scaled scale(const int64_t* source, int /*decimals*/, bool /*may_round*/) {
  return from_integers(_mm512_loadu_si512(source), 0xFF);
}

// See SmallDecimal.
[[SAMOVAR_AVX512]] inline Scaled scale(const Text* source, int decimals, bool /*may_round*/) {
  const __m512i low = load_four(source), high = load_four(source + 4),
                evens = _mm512_setr_epi64(0, 2, 4, 6, 8, 10, 12, 14);
  const __m512i first_words = _mm512_permutex2var_epi64(low, evens, high);
  const __m512i padding = each_word(decimals) - (first_words >> 32);
  const __mmask8 small = _mm512_cmpeq_epi64_mask(first_words << 32, each_word(Text::inline_capacity << 32));
  Scaled scaled = from_integers(_mm512_permutex2var_epi64(low, evens + each_word(1), high),
                                _mm512_mask_cmplt_epu64_mask(small, padding, each_word(8)));
  scaled.magnitudes *= _mm512_permutexvar_pd(padding, _mm512_loadu_pd(exact_powers_of_ten.data()));
  return scaled;
}

// The vector form of PlainNumberWriter::write(double).
[[SAMOVAR_AVX512]] inline Scaled scale(const double* source, int decimals, bool may_round) {
  const __m512d values = _mm512_abs_pd(_mm512_loadu_pd(source));
  const __mmask8 negative = _mm512_movepi64_mask(_mm512_loadu_si512(source));
  const __m512d factor = _mm512_set1_pd(exact_powers_of_ten[decimals]), product = values * factor;
  const __m512d rounded = _mm512_roundscale_pd(product, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC);
  if (!may_round) return {rounded, negative, _mm512_cmpeq_pd_mask(rounded / factor, values)};
  const __m512d half = _mm512_set1_pd(0.5), error = _mm512_fmsub_pd(values, factor, product);
  const __mmask8 tie = _mm512_cmpeq_pd_mask(_mm512_abs_pd(product - rounded), half);
  const __m512d up =
      _mm512_mask_add_pd(rounded, _mm512_mask_cmplt_pd_mask(tie, _mm512_setzero_pd(), error), product, half);
  return {_mm512_mask_sub_pd(up, _mm512_mask_cmplt_pd_mask(tie, error, _mm512_setzero_pd()), product, half), negative,
          _mm512_cmpneq_pd_mask(product, half)};
}

// The vector form of split_eight_digits.
[[SAMOVAR_AVX512]] inline __m512i eight_digits(__m512d values) {
  const __m512i whole = _mm512_cvttpd_epi64(values);
  const __m512i high = _mm512_srli_epi64(_mm512_mul_epu32(whole, each_word(3'518'437'209)), 45);
  const __m512i fours = high | (whole - _mm512_mul_epu32(high, each_word(10'000))) << 32;
  const __m512i hundreds = _mm512_srli_epi16(_mm512_mulhi_epu16(fours, _mm512_set1_epi32(5243)), 3);
  const __m512i rest = _mm512_sub_epi16(fours, _mm512_mullo_epi16(hundreds, _mm512_set1_epi32(100)));
  const __m512i pairs = hundreds | _mm512_slli_epi32(rest, 16);
  const __m512i tens = _mm512_mulhi_epu16(pairs, _mm512_set1_epi16(6554));
  return tens | _mm512_slli_epi16(_mm512_sub_epi16(pairs, _mm512_mullo_epi16(tens, _mm512_set1_epi16(10))), 8);
}

// How many bytes are zero from the top of `first` down, and then of `second`.
[[SAMOVAR_AVX512]] inline __m512i zero_bytes(__m512i first, __m512i second) {
  const __m512i bits = _mm512_lzcnt_epi64(first);
  return _mm512_mask_add_epi64(bits, _mm512_testn_epi64_mask(first, first), bits, _mm512_lzcnt_epi64(second)) >> 3;
}

[[SAMOVAR_AVX512]] inline __m512i reversed(__m512i words) {
  return _mm512_shuffle_epi8(words, each_lane(_mm_setr_epi8(7, 6, 5, 4, 3, 2, 1, 0, 15, 14, 13, 12, 11, 10, 9, 8)));
}

// The words 0 to 3, or 4 to 7, of two vectors, side by side in lanes.
[[SAMOVAR_AVX512]] inline __m512i in_lanes(__m512i low, __m512i high, int half) {
  return _mm512_permutex2var_epi64(low, _mm512_setr_epi64(0, 8, 1, 9, 2, 10, 3, 11) + each_word(int64_t{4} * half),
                                   high);
}

[[gnu::noinline]] char* kept_bytes(BulkBuilder<Text>& builder, size_t size) {
  const auto buffer = std::make_shared<Buffer>(size);
  builder.keep(buffer);
  return buffer->data();
}

// Every value is first spelt with all its digits and the point, which is 16 bytes, and its text is a part of that.
template <class Source>
[[SAMOVAR_AVX512]] size_t write_numbers(const Source* source, size_t rows, const PlainNumberShape shape, int decimals,
                                        bool may_round, BulkBuilder<Text>& builder, RowsLeft& left) {
  const int point = digit_count - decimals;
  std::array<int8_t, 16> picks{};
  std::array<char, 16> fill{};
  for (int at = 0; at < 16; ++at) {
    picks[at] = static_cast<int8_t>(at == point ? -1 : at + (at < point ? 1 : 0));
    fill[at] = at == point ? shape.point : '0';
  }
  const __m512i digit_picks = each_lane(load<__m128i>(picks.data())),
                digit_fill = each_lane(load<__m128i>(fill.data()));
  const __m512i counting = each_lane(_mm_setr_epi8(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15));
  const __m512i zero = _mm512_setzero_si512(), one = each_word(1),
                slot_offsets = _mm512_setr_epi64(0, 0, 16, 16, 32, 32, 48, 48);
  Text* const out = builder.values();
  char* slots = nullptr;
  size_t row = 0;
  for (; row + 8 <= rows; row += 8) {
    const auto [magnitudes, negative, exact] = scale(source + row, decimals, may_round);
    const __m512d upper = _mm512_roundscale_pd((magnitudes + 0.5) * 1e-8, _MM_FROUND_TO_NEG_INF | _MM_FROUND_NO_EXC);
    const __m512i high = eight_digits(upper),
                  low = eight_digits(_mm512_fnmadd_pd(upper, _mm512_set1_pd(1e8), magnitudes));
    const __m512i whole = _mm512_max_epi64(
        each_word(16 - decimals) - _mm512_min_epi64(zero_bytes(reversed(high), reversed(low)), each_word(15)),
        each_word(shape.min_integer));
    const __m512i fraction =
        _mm512_max_epi64(each_word(decimals) - zero_bytes(low, high), each_word(shape.min_fraction));
    const __m512i front = _mm512_mask_add_epi64(whole, negative, whole, one);
    const __m512i sizes = front + _mm512_maskz_add_epi64(_mm512_test_epi64_mask(fraction, fraction), fraction, one);
    // A word's first byte is where its text starts, and its second is set for a minus.
    const __m512i starts =
        _mm512_mask_or_epi64(each_word(point) - front, negative, each_word(point) - front, each_word(0x8000));
    if (slots == nullptr && _mm512_cmpgt_epi64_mask(sizes, each_word(Text::inline_capacity)) != 0) [[unlikely]] {
      slots = kept_bytes(builder, 16 * rows);
    }
    for (const int half : {0, 1}) {
      const __m512i spelt = _mm512_shuffle_epi8(in_lanes(high, low, half), digit_picks) | digit_fill;
      const __m512i start = in_lanes(starts, starts, half);
      const __m512i moved = _mm512_shuffle_epi8(spelt, _mm512_add_epi8(counting, _mm512_shuffle_epi8(start, zero)));
      const __mmask64 minus = _mm512_test_epi8_mask(_mm512_bsrli_epi128(start, 1), each_lane(_mm_cvtsi32_si128(0x80)));
      const __m512i text = _mm512_mask_mov_epi8(moved, minus, each_byte('-'));
      const size_t first = row + (size_t{4} * half);
      const __m512i size = in_lanes(sizes, sizes, half);
      if (slots != nullptr) _mm512_storeu_si512(slots + (16 * first), text);
      store_four(out + first,
                 make_texts(_mm512_bslli_epi128(text, 4), size,
                            each_address(slots) + each_word(static_cast<int64_t>(16 * first)) + slot_offsets));
    }
    const __mmask8 in_range = _mm512_mask_cmplt_pd_mask(exact, magnitudes, _mm512_set1_pd(1e15));
    const __mmask8 fine = _mm512_mask_cmple_epi64_mask(in_range, front, each_word(point));
    if (fine != 0xFF) [[unlikely]]
      left.add(row, fine ^ 0xFF);
  }
  return row;
}

}  // namespace

template <class Source>
size_t BulkNumberWriter::write_wide(const Source* values, size_t rows, BulkBuilder<Text>& out, RowsLeft& left) const {
  return write_numbers(values, rows, shape_, decimals_, may_round_, out, left);
}

template size_t BulkNumberWriter::write_wide(const int64_t*, size_t, BulkBuilder<Text>&, RowsLeft&) const;
template size_t BulkNumberWriter::write_wide(const double*, size_t, BulkBuilder<Text>&, RowsLeft&) const;
template size_t BulkNumberWriter::write_wide(const Text*, size_t, BulkBuilder<Text>&, RowsLeft&) const;

}  // namespace samovar::conversions

#endif
