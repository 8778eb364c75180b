#pragma once

#include <tuple>

#include "formats/delimited/block_instructions.hpp"
#include "formats/delimited/scanner.hpp"

// Tells what each byte of a text is, a block at a time. A Word has a bit for each byte of one block, or of several.
namespace samovar::delimited {

constexpr size_t block_size = 64;

template <class Word>
struct MarksOf {
  Word line_ends;                // The first byte of each, also inside quotes.
  Word field_ends, record_ends;  // An empty line has no field, and may be no record.
  Word odd_quotes;

  Word separators() const { return field_ends & ~line_ends; }
};
using Marks = MarksOf<uint64_t>;

template <class Word>
struct Bytes {
  Word returns, breaks, separators, quotes;
};

// `inside` has the bytes from each opening quote up to its partner. `strays` gets the opening quotes that start no
// field.
template <class Word>
[[gnu::always_inline]] inline void mark(const Bytes<Word>& now, const Bytes<Word>& before, const Word& inside,
                                        uint64_t keeps_empty_lines, MarksOf<Word>& marks, Word& strays) {
  const Bytes<Word> after{now.returns << 1 | before.returns >> 63, now.breaks << 1 | before.breaks >> 63,
                          now.separators << 1 | before.separators >> 63, now.quotes << 1 | before.quotes >> 63};
  const Word after_closing = after.quotes & ~(inside ^ now.quotes);
  const Word line_ends = now.returns | (now.breaks & ~after.returns);
  const Word outside = line_ends & ~inside, filled = outside & ~after.breaks;
  strays = now.quotes & inside & ~(after.separators | after.breaks | after_closing);
  marks = {.line_ends = line_ends,
           .field_ends = (now.separators & ~inside) | filled,
           .record_ends = filled | (outside & keeps_empty_lines),
           .odd_quotes = after_closing & ~(now.separators | now.breaks)};
}

// Gets the blocks in turn. A mark depends only on the bytes up to it.
template <class Block>
class Marker {
 public:
  static constexpr size_t run_blocks = 32;

  explicit Marker(const Scanner& scanner)
      : separator_(scanner.separator.value_or(0)),
        quote_(scanner.quote.value_or(0)),
        separator_mask_(scanner.separator ? ~uint64_t{0} : 0),
        quote_mask_(scanner.quote ? ~uint64_t{0} : 0),
        empty_mask_(scanner.keeps_empty_lines ? ~uint64_t{0} : 0) {}

  // These return how many records end.
  [[gnu::always_inline]] size_t mark_block(const char* block, Marks& out) {
    Bytes<uint64_t> now = bytes_of(block);
    uint64_t inside = 0, strays = 0;
    Marks marks;
    do {
      now.quotes ^= strays & -strays;  // Only the first is certain to be text.
      inside = Block::running_parity(now.quotes) ^ inside_;
      mark(now, before_, inside, empty_mask_, marks, strays);
    } while (strays != 0);
    inside_ = -(inside >> 63);
    before_ = now;
    out = marks;
    return std::popcount(marks.record_ends);
  }

  [[gnu::always_inline]] size_t mark_run(const char* blocks, Marks* out) {
#ifdef __x86_64__
    if constexpr (std::is_same_v<Block, Avx512Block>) {
      if (const std::optional<size_t> records = mark_in_eights(blocks, out)) return *records;
    }
#endif
    size_t records = 0;
    for (size_t i = 0; i < run_blocks; ++i) records += mark_block(blocks + (i * block_size), out[i]);
    return records;
  }

 private:
  [[gnu::always_inline]] Bytes<uint64_t> bytes_of(const char* block) const {
    const uint64_t returns = Block::equal(block, '\r');
    return {returns, returns | Block::equal(block, '\n'), Block::equal(block, separator_) & separator_mask_,
            Block::equal(block, quote_) & quote_mask_};
  }

#ifdef __x86_64__
  using Eight = uint64_t __attribute__((vector_size(64)));
  using Masks = std::array<uint64_t, 8 + run_blocks>;

  [[SAMOVAR_AVX512]] static __m512i raw(Eight words) { return reinterpret_cast<__m512i>(words); }
  [[SAMOVAR_AVX512]] static Eight eight_at(const Masks& masks, size_t at) {
    return reinterpret_cast<Eight>(_mm512_loadu_si512(&masks[at]));
  }

  // Nothing, and no change, if there is a stray quote.
  [[SAMOVAR_AVX512]] std::optional<size_t> mark_in_eights(const char* blocks, Marks* out) {
    alignas(64) Masks returns, breaks, separators, quotes;
    std::tie(returns[7], breaks[7], separators[7], quotes[7]) =
        std::tie(before_.returns, before_.breaks, before_.separators, before_.quotes);
    const char separator = separator_, quote = quote_;
    for (size_t i = 8; i < returns.size(); ++i, blocks += block_size) {
      // Another core used this memory last.
      __builtin_prefetch(blocks + (2 * run_blocks * block_size));
      __builtin_prefetch(out + i + (4 * run_blocks), 1);
      returns[i] = Block::equal(blocks, '\r');
      breaks[i] = Block::equal(blocks, '\n');
      separators[i] = Block::equal(blocks, separator);
      quotes[i] = Block::equal(blocks, quote);
    }
    Eight all_strays{}, records{};
    uint32_t starts_inside = inside_;
    for (size_t i = 8; i < returns.size(); i += 8, out += 8) {
      std::array<Bytes<Eight>, 2> bytes;
      for (const size_t back : {0, 1}) {
        const Eight some_returns = eight_at(returns, i - back);
        bytes[back] = {some_returns, some_returns | eight_at(breaks, i - back),
                       eight_at(separators, i - back) & separator_mask_, eight_at(quotes, i - back) & quote_mask_};
      }
      Eight inside = bytes[0].quotes, strays;
#pragma GCC unroll 6
      for (int shift = 1; shift < 64; shift *= 2) inside ^= inside << shift;
      const uint32_t flips = Block::running_parity(_mm512_movepi64_mask(raw(inside))) << 1 ^ starts_inside;
      inside ^= reinterpret_cast<Eight>(_mm512_movm_epi64(flips));
      starts_inside = (flips & 0x100) == 0 ? 0 : ~uint32_t{0};
      MarksOf<Eight> marks;
      mark(bytes[0], bytes[1], inside, empty_mask_, marks, strays);
      all_strays |= strays;
      records += reinterpret_cast<Eight>(_mm512_popcnt_epi64(raw(marks.record_ends)));
      store_by_block(marks, out);
    }
    if (_mm512_test_epi64_mask(raw(all_strays), raw(all_strays)) != 0) return std::nullopt;
    before_ = bytes_of(blocks - block_size);
    inside_ = starts_inside == 0 ? 0 : ~uint64_t{0};
    return _mm512_reduce_add_epi64(raw(records));
  }

  [[SAMOVAR_AVX512]] static void store_by_block(const MarksOf<Eight>& marks, Marks* out) {
    for (const uint64_t half : {0, 1}) {
      const __m512i pairs = raw(Eight{0, 8, 1, 9, 2, 10, 3, 11} + (4 * half));
      const __m512i firsts = _mm512_permutex2var_epi64(raw(marks.line_ends), pairs, raw(marks.field_ends));
      const __m512i lasts = _mm512_permutex2var_epi64(raw(marks.record_ends), pairs, raw(marks.odd_quotes));
      for (const uint64_t quarter : {0, 1}) {
        const __m512i fours = raw(Eight{0, 1, 8, 9, 2, 3, 10, 11} + (4 * quarter));
        _mm512_storeu_si512(out + (4 * half) + (2 * quarter), _mm512_permutex2var_epi64(firsts, fours, lasts));
      }
    }
  }
#endif

  char separator_, quote_;
  uint64_t separator_mask_, quote_mask_, empty_mask_;
  uint64_t inside_ = 0;
  Bytes<uint64_t> before_{.breaks = uint64_t{1} << 63};
};

}  // namespace samovar::delimited
