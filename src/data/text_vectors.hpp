#pragma once

#ifdef __x86_64__

#include <immintrin.h>

#include "base/instruction_set.hpp"
#include "data/text.hpp"

// Four Texts in a vector of AVX-512, one in each lane of 16 bytes. A number that belongs to a Text, such as its size,
// is in both words of its lane. Operators on __m512i work on signed words.
namespace samovar::text_vectors {

constexpr __mmask8 heads = 0x55, tails = 0xAA;

[[SAMOVAR_AVX512]] inline __m512i each_byte(char value) { return _mm512_set1_epi8(value); }
[[SAMOVAR_AVX512]] inline __m512i each_word(int64_t value) { return _mm512_set1_epi64(value); }
[[SAMOVAR_AVX512]] inline __m512i each_address(const void* address) {
  return each_word(reinterpret_cast<intptr_t>(address));
}
[[SAMOVAR_AVX512]] inline __m512i each_lane(__m128i lane) { return _mm512_broadcast_i32x4(lane); }

[[SAMOVAR_AVX512]] inline __m512i load_four(const Text* texts) { return _mm512_loadu_si512(texts); }
[[SAMOVAR_AVX512]] inline void store_four(Text* out, __m512i texts) { _mm512_storeu_si512(out, texts); }
[[SAMOVAR_AVX512]] inline __m512i load_lanes(const void* a, const void* b, const void* c, const void* d) {
  __m512i lanes = each_lane(load<__m128i>(a));
  lanes = _mm512_mask_broadcast_i32x4(lanes, 0x00F0, load<__m128i>(b));
  lanes = _mm512_mask_broadcast_i32x4(lanes, 0x0F00, load<__m128i>(c));
  return _mm512_mask_broadcast_i32x4(lanes, 0xF000, load<__m128i>(d));
}

// The words 0 to 3, or 4 to 7, of two vectors, side by side in lanes.
[[SAMOVAR_AVX512]] inline __m512i in_lanes(__m512i low, __m512i high, int half) {
  return _mm512_permutex2var_epi64(low, _mm512_setr_epi64(0, 8, 1, 9, 2, 10, 3, 11) + each_word(int64_t{4} * half),
                                   high);
}

// For each byte of a short Text, its place in the value. The size's own bytes have 64, which is past every short value.
[[SAMOVAR_AVX512]] inline __m512i places() {
  return each_lane(_mm_setr_epi8(64, 64, 64, 64, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11));
}

// `bytes` has the start of each value from the lane's fifth byte on, and anything elsewhere.
[[SAMOVAR_AVX512]] inline __m512i make_texts(__m512i bytes, __m512i sizes, __m512i addresses) {
  const __m512i most = each_word(Text::inline_capacity);
  const __m512i kept = _mm512_shuffle_epi8(_mm512_min_epi64(sizes, most), _mm512_setzero_si512());
  const __m512i padded = _mm512_maskz_mov_epi8(_mm512_cmplt_epi8_mask(places(), kept), bytes);
  const __m512i short_texts = _mm512_mask_or_epi64(padded, heads, padded, sizes);
  return _mm512_mask_mov_epi64(short_texts, _mm512_mask_cmpgt_epi64_mask(tails, sizes, most), addresses);
}

}  // namespace samovar::text_vectors

#endif
