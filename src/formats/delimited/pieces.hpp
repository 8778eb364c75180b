#pragma once

#include <bit>

#include "base/instruction_set.hpp"
#include "data/text.hpp"

#ifdef __x86_64__
#include <immintrin.h>
#endif

// The RowWriter's operations on a piece of a value, for every instruction set. They read and write whole pieces.
namespace samovar::delimited {

constexpr size_t piece_size = 32;
using MarkBytes = std::array<char, 4>;

class PortablePiece {
 public:
  static constexpr bool can_double = false;

  explicit PortablePiece(const MarkBytes& marks) : marks_(marks) {}

  // Returns how many of the piece's bytes come before its first mark.
  size_t copy(char* out, const char* bytes) const {
    using Half = char __attribute__((vector_size(16)));
    uint32_t found = 0;
    for (const size_t at : {0, 16}) {
      const auto half = load<Half>(bytes + at);
      store(out + at, half);
      const auto hits = (half == marks_[0]) | (half == marks_[1]) | (half == marks_[2]) | (half == marks_[3]);
      const auto words = load<std::array<uint64_t, 2>>(&hits);
      found |= (bits_of(words[0]) | bits_of(words[1]) << 8) << at;
    }
    return std::countr_zero(found);
  }

 private:
  static uint32_t bits_of(uint64_t bytes) { return (bytes & 0x8040'2010'0804'0201) * 0x0101'0101'0101'0101 >> 56; }

  MarkBytes marks_;
};

#ifdef __x86_64__
class Avx2Piece {
 public:
  static constexpr bool can_double = false;

  [[SAMOVAR_AVX2]] explicit Avx2Piece(const MarkBytes& marks) {
    for (size_t i = 0; i < marks.size(); ++i) marks_[i] = _mm256_set1_epi8(marks[i]);
  }

  [[SAMOVAR_AVX2]] size_t copy(char* out, const char* bytes) const {
    const __m256i piece = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(bytes));
    _mm256_storeu_si256(reinterpret_cast<__m256i*>(out), piece);
    return _tzcnt_u32(_mm256_movemask_epi8(_mm256_cmpeq_epi8(piece, marks_[0]) | _mm256_cmpeq_epi8(piece, marks_[1]) |
                                           _mm256_cmpeq_epi8(piece, marks_[2]) | _mm256_cmpeq_epi8(piece, marks_[3])));
  }

 private:
  __m256i marks_[4];
};

// A byte is a mark if it is what a table has under its lowest five bits.
class Avx512Piece {
 public:
  static constexpr bool can_double = true;

  static bool can_find(const MarkBytes& marks) {
    for (const char a : marks) {
      for (const char b : marks) {
        if (a != b && ((a ^ b) & 31) == 0) return false;
      }
    }
    return true;
  }

  [[SAMOVAR_AVX512]] explicit Avx512Piece(const MarkBytes& marks) {
    std::array<char, 32> table{1};
    for (const char mark : marks) table[mark & 31] = mark;
    table_ = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(table.data()));
  }

  [[SAMOVAR_AVX512]] size_t copy(char* out, const char* bytes) const {
    const __m256i piece = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(bytes));
    _mm256_storeu_si256(reinterpret_cast<__m256i*>(out), piece);
    return _tzcnt_u32(_mm256_movemask_epi8(_mm256_cmpeq_epi8(_mm256_permutexvar_epi8(piece, table_), piece)));
  }

  // Copies the value with each quote twice.
  [[SAMOVAR_AVX512]] static char* copy_doubling(char* out, std::string_view value, char quote) {
    constexpr uint64_t firsts = 0x5555'5555'5555'5555;
    size_t done = 0;
    do {
      const __m256i half = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(value.data() + done));
      const __m512i pairs = _mm512_mask_set1_epi8(_mm512_cvtepu8_epi16(half), ~firsts, quote);
      const uint64_t quotes = _mm512_mask_cmpeq_epi8_mask(firsts, pairs, _mm512_set1_epi8(quote));
      const uint64_t kept = _bzhi_u64(firsts | quotes << 1, 2 * std::min<size_t>(value.size() - done, 32));
      _mm512_storeu_si512(out, _mm512_mask_compress_epi8(pairs, kept, pairs));
      out += std::popcount(kept);
    } while ((done += 32) < value.size());
    return out;
  }

 private:
  __m256i table_;
};
#endif

}  // namespace samovar::delimited
