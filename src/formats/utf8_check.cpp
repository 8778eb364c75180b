#include "formats/utf8_check.hpp"

#include <unicode/utf8.h>

#include <array>

#include "data/text.hpp"

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace samovar {
namespace {

size_t check_from(std::string_view text, size_t position) {
  const auto* bytes = reinterpret_cast<const uint8_t*>(text.data());
  while (position < text.size()) {
    if (position + 8 <= text.size() && (load<uint64_t>(bytes + position) & 0x8080'8080'8080'8080) == 0) {
      position += 8;
      continue;
    }
    const size_t start = position;
    UChar32 code_point = 0;
    U8_NEXT(bytes, position, text.size(), code_point);
    if (code_point < 0) return start;
  }
  return position;
}

#ifdef __x86_64__
// Keiser and Lemire, "Validating UTF-8 in less than one instruction per byte". Each bit is one way in which a pair of
// bytes can be wrong, and a pair is wrong if the tables of its first three nibbles all have that bit.
constexpr uint8_t too_short = 1, too_long = 2, overlong_3 = 4, too_large = 8, surrogate = 16, overlong_2 = 32;
constexpr uint8_t bad_4 = 64, continues_twice = 128;

using Table = std::array<uint8_t, 16>;
template <class Rule>
constexpr Table table_of(Rule rule) {
  Table table{};
  for (int nibble = 0; nibble < 16; ++nibble) table[nibble] = rule(nibble);
  return table;
}
constexpr Table first_high = table_of([](int n) {
  if (n < 0xC) return static_cast<int>(n < 8 ? too_long : continues_twice);
  return too_short | std::array<int, 4>{overlong_2, 0, overlong_3 | surrogate, too_large | bad_4}[n - 0xC];
});
constexpr Table first_low = table_of([](int n) {
  return too_short | too_long | continues_twice | (n == 0 ? overlong_3 | bad_4 : 0) | (n <= 1 ? overlong_2 : 0) |
         (n >= 4 ? too_large : 0) | (n >= 5 ? bad_4 : 0) | (n == 0xD ? surrogate : 0);
});
constexpr Table second_high = table_of([](int n) {
  if (n < 8 || n >= 0xC) return static_cast<int>(too_short);
  return too_long | overlong_2 | continues_twice | (n < 0xA ? overlong_3 : surrogate) | (n == 8 ? bad_4 : too_large);
});

[[SAMOVAR_AVX2]] __m256i load_32(const char* bytes) {
  return _mm256_loadu_si256(reinterpret_cast<const __m256i*>(bytes));
}

[[SAMOVAR_AVX2]] __m256i look_up(const Table& table, __m256i nibbles) {
  return _mm256_shuffle_epi8(_mm256_broadcastsi128_si256(load<__m128i>(table.data())), nibbles & _mm256_set1_epi8(15));
}

// Looks at the three bytes before `bytes` too.
[[SAMOVAR_AVX2]] __m256i faults_in(const char* bytes) {
  const __m256i first = load_32(bytes - 1);
  const __m256i pair_faults = look_up(first_high, _mm256_srli_epi16(first, 4)) & look_up(first_low, first) &
                              look_up(second_high, _mm256_srli_epi16(load_32(bytes), 4));
  const __m256i must_continue_twice = _mm256_subs_epu8(load_32(bytes - 2), _mm256_set1_epi8(0xE0 - 0x80)) |
                                      _mm256_subs_epu8(load_32(bytes - 3), _mm256_set1_epi8(0xF0 - 0x80));
  return pair_faults ^ (must_continue_twice & _mm256_set1_epi8(static_cast<char>(continues_twice)));
}

// Returns a character's start, close to the first fault or to the end.
[[SAMOVAR_AVX2, gnu::flatten]] size_t skip_valid_blocks(std::string_view text) {
  constexpr size_t block = 128, lead = 8;
  size_t position = check_from(text.substr(0, lead), 0);
  if (position < 3) return 0;
  for (; position + block <= text.size(); position += block) {
    const char* bytes = text.data() + position;
    const __m256i any =
        load_32(bytes - 3) | load_32(bytes) | load_32(bytes + 32) | load_32(bytes + 64) | load_32(bytes + 96);
    if (_mm256_movemask_epi8(any) == 0) continue;
    const __m256i faults = faults_in(bytes) | faults_in(bytes + 32) | faults_in(bytes + 64) | faults_in(bytes + 96);
    if (_mm256_testz_si256(faults, faults) == 0) break;
  }
  do {
    --position;
  } while (U8_IS_TRAIL(text[position]));
  return position;
}
#endif

}  // namespace

size_t valid_utf8_size(std::string_view text, [[maybe_unused]] InstructionSet set) {
#ifdef __x86_64__
  if (set != InstructionSet::Portable) return check_from(text, skip_valid_blocks(text));
#endif
  return check_from(text, 0);
}

}  // namespace samovar
