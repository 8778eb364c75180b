#include "formats/delimited/cells.hpp"

#include <algorithm>

#include "data/text_vectors.hpp"

// Nothing here branches on a cell, as their sizes cannot be predicted.
namespace samovar::delimited {
namespace {

// What no byte equals.
constexpr int no_quote = 256;

bool cut_singly(const char* text, const int32_t* bounds, size_t step, int quote, Text* out, const Text* last) {
  int32_t least = 1;
  for (; out != last; ++out, bounds += step) {
    const char* begin = text + (bounds[0] + 1);
    const int32_t is_quoted = static_cast<uint8_t>(*begin) == quote ? 1 : 0;
    const int32_t size = std::max(bounds[1] - bounds[0] - 1 - (2 * is_quoted), 0);
    least = std::min(least, size);
    *out = Text(begin + is_quoted, size);
  }
  return least == 0;
}

#ifdef __x86_64__
using namespace text_vectors;

[[SAMOVAR_AVX512]] bool cut_in_fours(const char* text, const int32_t* bounds, size_t step, int quote, Text* out,
                                     const Text* last) {
  const char* const after = text + 1;
  const __m512i first_byte = each_word(-256), one = each_word(1);
  __m512i least = one;
  for (; out != last; out += 4, bounds += 4 * step) {
    const __m512i bytes =
        load_lanes(after + bounds[0], after + bounds[step], after + bounds[2 * step], after + bounds[3 * step]);
    __m512i pairs = each_word(load<int64_t>(bounds));
    pairs = _mm512_mask_set1_epi64(pairs, 0x0C, load<int64_t>(bounds + step));
    pairs = _mm512_mask_set1_epi64(pairs, 0x30, load<int64_t>(bounds + (2 * step)));
    pairs = _mm512_mask_set1_epi64(pairs, 0xC0, load<int64_t>(bounds + (3 * step)));
    const __mmask8 is_quoted = _mm512_cmpeq_epi64_mask(_mm512_shuffle_epi8(bytes, first_byte), each_word(quote));
    const __m512i before = (pairs << 32) >> 32;
    const __m512i begins = _mm512_mask_add_epi64(before, is_quoted, before, one);
    const __m512i extra = _mm512_mask_blend_epi64(is_quoted, one, each_word(3));
    const __m512i sizes = _mm512_max_epi64((pairs >> 32) - before - extra, _mm512_setzero_si512());
    const __m512i picks = _mm512_mask_blend_epi64(is_quoted, places(), _mm512_add_epi8(places(), each_byte(1)));
    store_four(out, make_texts(_mm512_shuffle_epi8(bytes, picks), sizes, begins + each_address(after)));
    least = _mm512_min_epi64(least, sizes);
  }
  return _mm512_cmpneq_epi64_mask(least, one) != 0;
}
#endif

}  // namespace

bool cut_cells(const CellBounds& cells, size_t rows, Text* out, [[maybe_unused]] InstructionSet set) {
  const int quote = cells.quote ? static_cast<uint8_t>(*cells.quote) : no_quote;
  size_t done = 0;
  bool has_empty = false;
#ifdef __x86_64__
  if (set == InstructionSet::Avx512) {
    done = rows / 4 * 4;
    has_empty = cut_in_fours(cells.text, cells.bounds, cells.step, quote, out, out + done);
  }
#endif
  return cut_singly(cells.text, cells.bounds + (done * cells.step), cells.step, quote, out + done, out + rows) ||
         has_empty;
}

}  // namespace samovar::delimited
