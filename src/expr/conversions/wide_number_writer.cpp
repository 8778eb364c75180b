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
[[SAMOVAR_AVX512]] inline __m512i eight_digits(__m512i whole) {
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

[[gnu::noinline]] char* kept_bytes(BulkBuilder<Text>& builder, size_t size) {
  const auto buffer = std::make_shared<Buffer>(size);
  builder.keep(buffer);
  return buffer->data();
}

// Eight values on their way. Each step is a loop of its own, as one long chain would leave most of the processor idle.
struct Eight {
  __m512i high, low;  // Eight digits each: first as numbers, then one to a byte.
  __m512i sizes;
  __m512i starts;  // A word's first byte is where its text starts, and its second is set for a minus.
  __mmask8 negative, fine;
};

// Every value is first spelt with all its digits and the point, which is 16 bytes, and its text is a part of that.
class Writer {
 public:
  Writer(const PlainNumberShape& shape, int decimals)
      : shape_(shape), decimals_(decimals), point_(digit_count - decimals) {
    for (int at = 0; at < 16; ++at) {
      picks_[at] = static_cast<int8_t>(at < point_ ? at + 1 : at);
      fill_[at] = at == point_ ? shape.point : '0';
    }
    picks_[point_] = -1;
  }

  template <class Source>
  [[SAMOVAR_AVX512]] size_t write(const Source* source, size_t rows, bool may_round, BulkBuilder<Text>& out,
                                  RowsLeft& left) const {
    std::array<Eight, 32> all;
    char* slots = nullptr;
    size_t row = 0;
    while (row + 8 <= rows) {
      const std::span<Eight> groups(all.data(), std::min(all.size(), (rows - row) / 8));
      split(source + row, may_round, groups);
      for (Eight& group : groups) group.low = eight_digits(group.low);
      for (Eight& group : groups) {
        if (_mm512_test_epi64_mask(group.high, group.high) != 0) group.high = eight_digits(group.high);
      }
      if (measure(groups) && slots == nullptr) slots = kept_bytes(out, 16 * rows);
      lay_out(groups, out.values() + row, slots == nullptr ? nullptr : slots + (16 * row));
      for (const Eight& group : groups) {
        if (group.fine != 0xFF) [[unlikely]]
          left.add(row, group.fine ^ 0xFF);
        row += 8;
      }
    }
    return row;
  }

 private:
  template <class Source>
  [[SAMOVAR_AVX512]] void split(const Source* source, bool may_round, std::span<Eight> groups) const {
    for (const int decimals = decimals_; Eight & group : groups) {
      const auto [magnitudes, negative, exact] = scale(source, decimals, may_round);
      const __m512d upper = _mm512_roundscale_pd((magnitudes + 0.5) * 1e-8, _MM_FROUND_TO_NEG_INF | _MM_FROUND_NO_EXC);
      group.high = _mm512_cvttpd_epi64(upper);
      group.low = _mm512_cvttpd_epi64(_mm512_fnmadd_pd(upper, _mm512_set1_pd(1e8), magnitudes));
      group.negative = negative;
      group.fine = _mm512_mask_cmplt_pd_mask(exact, magnitudes, _mm512_set1_pd(1e15));
      source += 8;
    }
  }

  // Returns whether a text is too long to be inline.
  [[SAMOVAR_AVX512]] bool measure(std::span<Eight> groups) const {
    const __m512i decimals = each_word(decimals_), point = each_word(point_), one = each_word(1);
    const __m512i min_integer = each_word(shape_.min_integer), min_fraction = each_word(shape_.min_fraction);
    __m512i longest = one;
    for (Eight& group : groups) {
      const __mmask8 negative = group.negative;
      const __m512i in_front = _mm512_min_epi64(zero_bytes(reversed(group.high), reversed(group.low)), each_word(15));
      const __m512i whole = _mm512_max_epi64(point + one - in_front, min_integer);
      const __m512i fraction = _mm512_max_epi64(decimals - zero_bytes(group.low, group.high), min_fraction);
      const __m512i front = _mm512_mask_add_epi64(whole, negative, whole, one), start = point - front;
      group.sizes = front + fraction + _mm512_min_epi64(fraction, one);
      group.starts = _mm512_mask_or_epi64(start, negative, start, each_word(0x8000));
      group.fine &= ~_mm512_movepi64_mask(start);
      longest = _mm512_max_epi64(longest, group.sizes);
    }
    return _mm512_cmpgt_epi64_mask(longest, each_word(Text::inline_capacity)) != 0;
  }

  // `slots` has 16 bytes for each value, if any needs them.
  [[SAMOVAR_AVX512]] void lay_out(std::span<const Eight> groups, Text* out, char* slots) const {
    const __m512i picks = each_lane(load<__m128i>(picks_.data())), fill = each_lane(load<__m128i>(fill_.data()));
    const __m512i counting = each_lane(_mm_setr_epi8(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15));
    __m512i addresses = each_address(slots) + _mm512_setr_epi64(0, 0, 16, 16, 32, 32, 48, 48);
    for (const Eight& group : groups) {
#pragma GCC unroll 2
      for (int half = 0; half < 2; ++half, out += 4, addresses += each_word(64)) {
        const __m512i spelt = _mm512_shuffle_epi8(in_lanes(group.high, group.low, half), picks) | fill;
        const __m512i start = in_lanes(group.starts, group.starts, half);
        const __m512i from = _mm512_add_epi8(counting, _mm512_shuffle_epi8(start, _mm512_setzero_si512()));
        const __mmask64 minus =
            _mm512_test_epi8_mask(_mm512_bsrli_epi128(start, 1), each_lane(_mm_cvtsi32_si128(0x80)));
        const __m512i text = _mm512_mask_mov_epi8(_mm512_shuffle_epi8(spelt, from), minus, each_byte('-'));
        if (slots != nullptr) _mm512_storeu_si512(std::exchange(slots, slots + 64), text);
        store_four(out, make_texts(_mm512_bslli_epi128(text, 4), in_lanes(group.sizes, group.sizes, half), addresses));
      }
    }
  }

  PlainNumberShape shape_;
  int decimals_, point_;
  std::array<int8_t, 16> picks_{};
  std::array<char, 16> fill_{};
};

}  // namespace

template <class Source>
size_t BulkNumberWriter::write_wide(const Source* values, size_t rows, BulkBuilder<Text>& out, RowsLeft& left) const {
  return Writer(shape_, decimals_).write(values, rows, may_round_, out, left);
}

template size_t BulkNumberWriter::write_wide(const int64_t*, size_t, BulkBuilder<Text>&, RowsLeft&) const;
template size_t BulkNumberWriter::write_wide(const double*, size_t, BulkBuilder<Text>&, RowsLeft&) const;
template size_t BulkNumberWriter::write_wide(const Text*, size_t, BulkBuilder<Text>&, RowsLeft&) const;

}  // namespace samovar::conversions

#endif
