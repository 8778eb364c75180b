#pragma once

#include <bit>

#include "base/vectorised.hpp"
#include "data/text.hpp"

#ifdef __x86_64__
#include <immintrin.h>
#endif

// Operations on a block of 64 bytes, and on masks with a bit for each, for every instruction set.
namespace samovar::delimited {

struct PortableBlock {
  static uint64_t equal(const char* block, char byte) {
    constexpr uint64_t ones = 0x0101'0101'0101'0101, low_bits = 0x7F * ones;
    uint64_t mask = 0;
    for (size_t i = 0; i < 64; i += 8) {
      const uint64_t difference = load<uint64_t>(block + i) ^ (ones * static_cast<uint8_t>(byte));
      const uint64_t is_zero = ~(((difference & low_bits) + low_bits) | difference | low_bits);
      mask |= (is_zero >> 7) * 0x0102'0408'1020'4080 >> 56 << i;
    }
    return mask;
  }

  // Each bit becomes the parity of those up to it.
  static uint64_t running_parity(uint64_t mask) {
    for (int shift = 1; shift < 64; shift *= 2) mask ^= mask << shift;
    return mask;
  }

  // Writes `base` plus the place of each bit, and up to 16 entries of rubbish.
  static void write_offsets(uint64_t mask, uint32_t base, uint32_t* out) {
    do {
#pragma GCC unroll 10
      for (int i = 0; i < 10; ++i, mask &= mask - 1) *out++ = base + std::countr_zero(mask);
    } while (mask != 0);
  }
};

#ifdef __x86_64__
struct Avx2Block : PortableBlock {
  [[SAMOVAR_AVX2]] static uint64_t equal(const char* block, char byte) {
    const auto* halves = reinterpret_cast<const __m256i*>(block);
    const __m256i wanted = _mm256_set1_epi8(byte);
    const uint32_t low = _mm256_movemask_epi8(_mm256_cmpeq_epi8(_mm256_loadu_si256(halves), wanted));
    const uint32_t high = _mm256_movemask_epi8(_mm256_cmpeq_epi8(_mm256_loadu_si256(halves + 1), wanted));
    return low | uint64_t{high} << 32;
  }

  [[SAMOVAR_AVX2]] static uint64_t running_parity(uint64_t mask) {
    return _mm_cvtsi128_si64(_mm_clmulepi64_si128(_mm_cvtsi64_si128(static_cast<int64_t>(mask)), _mm_set1_epi8(-1), 0));
  }
};

struct Avx512Block : Avx2Block {
  [[SAMOVAR_AVX512]] static uint64_t equal(const char* block, char byte) {
    return _mm512_cmpeq_epi8_mask(_mm512_loadu_si512(block), _mm512_set1_epi8(byte));
  }

  [[SAMOVAR_AVX512]] static void write_offsets(uint64_t mask, uint32_t base, uint32_t* out) {
    static constexpr auto places = [] {
      std::array<char, 64> all{};
      for (size_t i = 0; i < all.size(); ++i) all[i] = static_cast<char>(i);
      return all;
    }();
    constexpr __mmask16 all = 0xFFFF;
    __m512i packed = _mm512_maskz_compress_epi8(mask, _mm512_loadu_si512(places.data()));
    int left = std::popcount(mask);
    do {
      // `base` is a multiple of 64.
      const __m512i first = _mm512_maskz_cvtepu8_epi32(all, _mm512_maskz_extracti32x4_epi32(15, packed, 0));
      _mm512_storeu_si512(out, first | _mm512_set1_epi32(static_cast<int>(base)));
      packed = _mm512_maskz_alignr_epi32(all, packed, packed, 4);
      out += 16;
    } while ((left -= 16) > 0);
  }
};
#endif

// Returns `kernel.run<Block>()`, which must be always_inline.
template <class Kernel>
auto run_with([[maybe_unused]] InstructionSet set, Kernel kernel) {
#ifdef __x86_64__
  if (set == InstructionSet::Avx512)
    return with_avx512([&]() SAMOVAR_INLINE { return kernel.template run<Avx512Block>(); });
  if (set == InstructionSet::Avx2) return with_avx2([&]() SAMOVAR_INLINE { return kernel.template run<Avx2Block>(); });
#endif
  return kernel.template run<PortableBlock>();
}

}  // namespace samovar::delimited
