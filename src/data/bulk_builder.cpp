#include "data/bulk_builder.hpp"

#include "base/vectorised.hpp"
#include "data/text_vectors.hpp"

namespace samovar {

namespace {

using Loose = BulkTextBuilder::Loose;

#ifdef __x86_64__
[[SAMOVAR_AVX512]] size_t make_in_fours(const Loose* loose, size_t rows, Text* out) {
  using namespace text_vectors;
  size_t row = 0;
  for (; row + 4 <= rows; row += 4, loose += 4) {
    const __m512i both = _mm512_loadu_si512(loose);
    const __m512i bytes = load_lanes(loose[0].bytes, loose[1].bytes, loose[2].bytes, loose[3].bytes);
    store_four(out + row, make_texts(_mm512_bslli_epi128(bytes, 4), _mm512_unpacklo_epi64(both, both), both));
  }
  return row;
}
#endif

void make_all(const Loose* loose, size_t rows, Text* out) {
  size_t row = 0;
#ifdef __x86_64__
  if (has_instructions(InstructionSet::Avx512)) row = make_in_fours(loose, rows, out);
#endif
  for (; row < rows; ++row) out[row] = Text(loose[row].bytes, loose[row].size);
}

}  // namespace

Column BulkTextBuilder::finish(std::span<const Column> sources) {
  for (const Column& source : sources) {
    if (!source.may_have_nulls()) continue;
    if (nulls_ == nullptr) start_nulls();
    const ColumnView<Text> view = source.view<Text>();
    if (view.null_mask == 0) std::memset(nulls_, 1, rows_);
    vectorised([nulls = nulls_, more = view.nulls, rows = rows_ & view.null_mask] {
      for (size_t row = 0; row < rows; ++row) nulls[row] |= more[row];
    });
  }
  if (nulls_ != nullptr) {
    vectorised([nulls = nulls_, loose = places(), rows = rows_] {
      for (size_t row = 0; row < rows; ++row) loose[row].size &= nulls[row] == 0 ? SIZE_MAX : 0;
    });
  }
  make_all(places(), rows_, reinterpret_cast<Text*>(values_));
  return TextBuilder::finish();
}

}  // namespace samovar
