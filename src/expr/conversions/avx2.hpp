#pragma once

// What the bulk passes share. A vector is two lanes of 16 bytes, and most instructions keep to a lane.

#ifdef __x86_64__

#include <immintrin.h>

#include <cstdint>

#include "base/instruction_set.hpp"

namespace samovar::conversions::avx2 {

[[SAMOVAR_AVX2]] inline __m128i load_lane(const void* bytes) {
  return _mm_loadu_si128(static_cast<const __m128i*>(bytes));
}
[[SAMOVAR_AVX2]] inline __m256i load_vector(const void* bytes) {
  return _mm256_loadu_si256(static_cast<const __m256i*>(bytes));
}
[[SAMOVAR_AVX2]] inline __m256i in_both_lanes(__m128i lane) { return _mm256_broadcastsi128_si256(lane); }
[[SAMOVAR_AVX2]] inline void store_lane(void* bytes, __m128i lane) {
  _mm_storeu_si128(static_cast<__m128i*>(bytes), lane);
}
[[SAMOVAR_AVX2]] inline void store_vector(void* bytes, __m256i vector) {
  _mm256_storeu_si256(static_cast<__m256i*>(bytes), vector);
}
[[SAMOVAR_AVX2]] inline __m256i each_byte(char value) { return _mm256_set1_epi8(value); }

// Between 64-bit integers and whole doubles, for magnitudes below 2^51.
[[SAMOVAR_AVX2]] inline __m256d to_doubles(__m256i integers) {
  const __m256d bias = _mm256_set1_pd(0x1.8p52);
  return _mm256_castsi256_pd(_mm256_add_epi64(integers, _mm256_castpd_si256(bias))) - bias;
}
[[SAMOVAR_AVX2]] inline __m256i to_integers(__m256d doubles) {
  const __m256d bias = _mm256_set1_pd(0x1.8p52);
  return _mm256_sub_epi64(_mm256_castpd_si256(doubles + bias), _mm256_castpd_si256(bias));
}

// Each 16 bits, from 0 to 99, as two digit values.
[[SAMOVAR_AVX2]] inline __m256i split_two_digits(__m256i pairs) {
  const __m256i tens = _mm256_mulhi_epu16(pairs, _mm256_set1_epi16(6554));
  return tens | _mm256_slli_epi16(_mm256_sub_epi16(pairs, _mm256_mullo_epi16(tens, _mm256_set1_epi16(10))), 8);
}
[[SAMOVAR_AVX2]] inline __m256i join_two_digits(__m256i digits) {
  return _mm256_maddubs_epi16(digits, _mm256_set1_epi16(0x010A));
}

// Each 32 bits, from 0 to 9999, as four digit values.
[[SAMOVAR_AVX2]] inline __m256i split_four_digits(__m256i fours) {
  const __m256i hundreds = _mm256_srli_epi16(_mm256_mulhi_epu16(fours, _mm256_set1_epi32(5243)), 3);
  const __m256i rest = _mm256_sub_epi16(fours, _mm256_mullo_epi16(hundreds, _mm256_set1_epi32(100)));
  return split_two_digits(hundreds | _mm256_slli_epi32(rest, 16));
}
[[SAMOVAR_AVX2]] inline __m256i join_four_digits(__m256i digits) {
  return _mm256_madd_epi16(join_two_digits(digits), _mm256_set1_epi32(0x0001'0064));
}

}  // namespace samovar::conversions::avx2

#endif
