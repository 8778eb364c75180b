// read_numbers_in_bulk with AVX-512.

#include "data/text_vectors.hpp"
#include "expr/conversions/bulk.hpp"

#ifdef __x86_64__

namespace samovar::conversions {
namespace {

using namespace text_vectors;

// A lane's first word gets the values of the first and the last eight digits. Its second gets the number of decimals,
// plus 8 after a fault, and the sign in its top bit.
template <bool WithPoint>
[[SAMOVAR_AVX512]] inline __m512i take_apart(__m512i texts, char point) {
  const __m512i zero = _mm512_setzero_si512(), size = _mm512_shuffle_epi8(texts, zero);
  const __mmask64 negative = _mm512_cmpeq_epi8_mask(_mm512_shuffle_epi8(texts, each_byte(4)), each_byte('-'));
  // Where each of 16 right-aligned digits is in the Text, whose characters start at byte 4.
  __m512i sources =
      _mm512_add_epi8(size, each_lane(_mm_setr_epi8(-12, -11, -10, -9, -8, -7, -6, -5, -4, -3, -2, -1, 0, 1, 2, 3)));
  __m512i decimals = zero;
  if constexpr (WithPoint) {
    // With several points the sum is no place, but then one of them is left among the digits and is a fault.
    const __m512i all = each_lane(_mm_setr_epi8(0, 0, 0, 0, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15));
    const __m512i sums =
        _mm512_sad_epu8(_mm512_maskz_mov_epi8(_mm512_cmpeq_epi8_mask(texts, each_byte(point)), all), zero);
    const __m512i place = _mm512_shuffle_epi8(_mm512_add_epi8(sums, _mm512_bsrli_epi128(sums, 8)), zero);
    sources = _mm512_mask_sub_epi8(sources, _mm512_cmple_epi8_mask(sources, place), sources, each_byte(1));
    decimals = _mm512_maskz_sub_epi8(_mm512_test_epi8_mask(place, place), _mm512_add_epi8(size, each_byte(3)), place);
  }
  const __mmask64 inside =
      _mm512_cmpge_epi8_mask(sources, _mm512_mask_blend_epi8(negative, each_byte(4), each_byte(5)));
  const __m512i digits = _mm512_maskz_shuffle_epi8(inside, _mm512_sub_epi8(texts, each_byte('0')), sources);
  const __m512i too_long = _mm512_subs_epu8(texts, each_lane(_mm_setr_epi32(Text::inline_capacity, -1, -1, -1)));
  const __m512i no_digits = _mm512_mask_mov_epi8(each_lane(_mm_set_epi64x(int64_t{1} << 56, 0)), inside, zero);
  const __m512i faults =
      too_long | no_digits | _mm512_subs_epu8(digits, each_byte(9)) | _mm512_subs_epu8(decimals, each_byte(7));
  const __m512i fours =
      _mm512_madd_epi16(_mm512_maddubs_epi16(digits, _mm512_set1_epi16(0x010A)), _mm512_set1_epi32(0x0001'0064));
  const __m512i eights = _mm512_madd_epi16(_mm512_packus_epi32(fours, fours), _mm512_set1_epi32(0x0001'2710));
  const __m512i facts =
      _mm512_mask_mov_epi8(decimals & each_word(7), negative, (decimals & each_word(7)) | each_word(INT64_MIN));
  const __mmask8 is_wrong = _mm512_test_epi64_mask(faults | _mm512_bslli_epi128(faults, 8), each_word(-1));
  return _mm512_mask_mov_epi64(eights, tails, _mm512_mask_or_epi64(facts, is_wrong, facts, each_word(8)));
}

template <class T>
[[SAMOVAR_AVX512]] size_t read_numbers(const Text* text, size_t rows, char point, Stored<T>* out, RowsLeft& left) {
  // Two loops, as one long chain would leave most of the processor idle.
  constexpr size_t most = 256;
  __m512i apart[most / 4];
  const __m512i evens = _mm512_setr_epi64(0, 2, 4, 6, 8, 10, 12, 14);
  size_t row = 0;
  while (row + 8 <= rows) {
    const size_t count = std::min(most, rows - row) / 8 * 2;
    for (size_t i = 0; i < count; ++i)
      apart[i] = take_apart<!std::is_same_v<T, int64_t>>(load_four(text + row + (4 * i)), point);
    for (size_t i = 0; i < count; i += 2, row += 8) {
      const __m512i eights = _mm512_permutex2var_epi64(apart[i], evens, apart[i + 1]);
      const __m512i facts = _mm512_permutex2var_epi64(apart[i], evens + each_word(1), apart[i + 1]);
      const __m512i magnitudes = _mm512_mul_epu32(eights, each_word(100'000'000)) + (eights >> 32);
      const __m512i unscaled = (magnitudes ^ (facts >> 63)) - (facts >> 63);
      if constexpr (std::is_same_v<T, int64_t>) {
        _mm512_storeu_si512(out + row, unscaled);
      } else if constexpr (std::is_same_v<T, double>) {
        const __m512d powers = _mm512_permutexvar_pd(facts, _mm512_loadu_pd(exact_powers_of_ten.data()));
        _mm512_storeu_si512(
            out + row, _mm512_castpd_si512(_mm512_cvtepi64_pd(magnitudes) / powers) | (facts & each_word(INT64_MIN)));
      } else {
        const __m512i first_words = facts << 32 | each_word(Text::inline_capacity);  // See SmallDecimal.
        for (const int half : {0, 1}) store_four(out + row + (size_t{4} * half), in_lanes(first_words, unscaled, half));
      }
      if (const __mmask8 wrong = _mm512_test_epi64_mask(facts, each_word(8)); wrong != 0) [[unlikely]]
        left.add(row, wrong);
    }
  }
  return row;
}

}  // namespace

template <class T>
size_t read_numbers_wide(const Text* text, size_t rows, char point, BulkBuilder<T>& out, RowsLeft& left) {
  return read_numbers<T>(text, rows, point, out.values(), left);
}

template size_t read_numbers_wide(const Text*, size_t, char, BulkBuilder<int64_t>&, RowsLeft&);
template size_t read_numbers_wide(const Text*, size_t, char, BulkBuilder<double>&, RowsLeft&);
template size_t read_numbers_wide(const Text*, size_t, char, BulkBuilder<Decimal>&, RowsLeft&);

}  // namespace samovar::conversions

#endif
