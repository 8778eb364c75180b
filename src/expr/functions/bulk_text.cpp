#include "expr/functions/bulk_text.hpp"

#include <algorithm>

#include "base/vectorised.hpp"
#include "data/bulk_builder.hpp"
#include "data/text_vectors.hpp"

namespace samovar::fn {
namespace {

// Larger batches are declined, so as not to hold all their text in one block.
constexpr size_t most_bytes = size_t{16} << 20;

[[gnu::always_inline]] inline size_t total_size(const Text* texts, size_t rows) {
  size_t total = 0;
  for (size_t row = 0; row < rows; ++row) total += texts[row].size();
  return total;
}

std::optional<Column> change_case(const Column& text, size_t rows, uint8_t first_letter) {
  if (text.is_constant()) return std::nullopt;
  return vectorised([&, rows, first_letter]() SAMOVAR_INLINE -> std::optional<Column> {
    const Text* texts = text.view<Text>().values;
    const size_t total = total_size(texts, rows);
    if (total > most_bytes) return std::nullopt;
    BulkTextBuilder out(rows);
    char* const joined = out.reserve(total);
    BulkTextBuilder::Loose* const places = out.places();
    char* end = joined;
    for (size_t row = 0; row < rows; ++row) {
      const std::string_view value = texts[row].view();
      places[row] = {value.size(), end};
      end = copy_padded(end, value.data(), value.size());
    }
    uint8_t seen = 0;
    for (size_t at = 0; at < total; ++at) {
      const uint8_t byte = joined[at];
      seen |= byte;
      joined[at] = static_cast<char>(byte ^ (static_cast<uint8_t>(byte - first_letter) < 26 ? 0x20 : 0));
    }
    return seen < 0x80 ? std::optional(out.finish({&text, 1})) : std::nullopt;
  });
}

using Bytes = uint8_t __attribute__((vector_size(16)));

// A mask for up to 16.
Bytes first_bytes(size_t count) {
  static constexpr std::array<uint64_t, 4> ones_then_zeros{~uint64_t{0}, ~uint64_t{0}};
  return load<Bytes>(reinterpret_cast<const char*>(&ones_then_zeros[2]) - count);
}

bool is_ascii(Bytes bytes) {
  const auto [low, high] = load<std::array<uint64_t, 2>>(&bytes);
  return ((low | high) & 0x8080'8080'8080'8080) == 0;
}

// Nothing unless it is a constant from 0 to 16.
std::optional<size_t> small_bound(const Column& bound) {
  if (!bound.is_constant() || bound.is_null(0)) return std::nullopt;
  const double value =
      bound.type() == Type::Number ? bound.view<double>()[0] : static_cast<double>(bound.view<int64_t>()[0]);
  return value >= 0 && value <= 16 ? std::optional(static_cast<size_t>(value)) : std::nullopt;
}

#ifdef __x86_64__
[[SAMOVAR_AVX512]] void replace_bytes(const Text* texts, size_t rows, const regex::ByteClass& matches,
                                      std::string_view replacement, char* out, BulkTextBuilder::Loose* places) {
  const __m512i low = _mm512_loadu_si512(matches.holds.data()), high = _mm512_loadu_si512(&matches.holds[64]);
  const __m512i beyond_ascii = text_vectors::each_byte(static_cast<char>(matches.holds[0x80]));
  const __m512i filler = text_vectors::each_byte(replacement.empty() ? '\0' : replacement.front());
  const uint64_t joins = matches.repeats ? ~uint64_t{0} : 0, fills = replacement.empty() ? 0 : ~uint64_t{0};
  for (size_t row = 0; row < rows; ++row) {
    const std::string_view value = texts[row].view();
    const char* const begin = out;
    size_t done = 0;
    uint64_t carry = 0;
    do {
      const __m512i bytes = _mm512_loadu_si512(value.data() + done);
      const __m512i holds =
          _mm512_mask_mov_epi8(_mm512_permutex2var_epi8(low, bytes, high), _mm512_movepi8_mask(bytes), beyond_ascii);
      const uint64_t hits = _mm512_test_epi8_mask(holds, holds);
      const uint64_t continuations = _mm512_cmplt_epi8_mask(bytes, text_vectors::each_byte(static_cast<char>(0xC0)));
      const uint64_t firsts = hits & ~continuations & ~(((hits * 2) + carry) & joins);
      const uint64_t kept = _bzhi_u64(~hits | (firsts & fills), std::min<size_t>(value.size() - done, 64));
      _mm512_storeu_si512(out, _mm512_mask_compress_epi8(bytes, kept, _mm512_mask_mov_epi8(bytes, hits, filler)));
      out += std::popcount(kept);
      carry = hits >> 63;
    } while ((done += 64) < value.size());
    places[row] = {static_cast<size_t>(out - begin), begin};
  }
}
#endif

}  // namespace

Column concatenate_in_bulk(std::span<const Column> arguments, size_t rows) {
  std::vector<ColumnView<Text>> views;
  views.reserve(arguments.size());
  size_t total = 0;
  for (const Column& column : arguments) {
    const ColumnView<Text> view = views.emplace_back(column.view<Text>());
    total += column.is_constant() ? rows * view[0].size()
                                  : vectorised([=]() SAMOVAR_INLINE { return total_size(view.values, rows); });
  }
  const std::span<const ColumnView<Text>> parts = views;
  const auto join = [parts](size_t row, char* end) {
    for (const ColumnView<Text>& part : parts) {
      const std::string_view value = part[row].view();
      end = copy_padded(end, value.data(), value.size());
    }
    return end;
  };
  BulkTextBuilder out(rows);
  BulkTextBuilder::Loose* const places = out.places();
  char* end = total <= most_bytes ? out.reserve(total) : nullptr;
  for (size_t row = 0; row < rows; ++row) {
    if (total > most_bytes) [[unlikely]] {
      size_t size = 0;
      for (const ColumnView<Text>& part : parts) size += part[row].size();
      end = out.reserve(size);
      out.commit(row, size);
    }
    char* const begin = std::exchange(end, join(row, end));
    places[row] = {static_cast<size_t>(end - begin), begin};
  }
  return out.finish(arguments);
}

std::optional<Column> upper_case_in_bulk(std::span<const Column> arguments, size_t rows) {
  return change_case(arguments[0], rows, 'a');
}
std::optional<Column> lower_case_in_bulk(std::span<const Column> arguments, size_t rows) {
  return change_case(arguments[0], rows, 'A');
}

std::optional<Column> fit_in_bulk(const Column& text, size_t rows, size_t length, bool pads_nulls) {
  if (rows * length > most_bytes) return std::nullopt;
  const ColumnView<Text> texts = text.view<Text>();
  BulkTextBuilder out(rows);
  BulkTextBuilder::Loose* const places = out.places();
  char* next = out.reserve(rows * length);
  Bytes seen{};
  for (size_t row = 0; row < rows; ++row, next += length) {
    const std::string_view value = texts[row].view().substr(0, length);
    for (size_t at = 0; at < length; at += sizeof(Bytes)) {
      const size_t from = std::min(at, value.size());
      const Bytes kept = first_bytes(std::min(value.size() - from, sizeof(Bytes)));
      const Bytes bytes = (load<Bytes>(value.data() + from) & kept) | (' ' & ~kept);
      seen |= bytes;
      store(next + at, bytes);
    }
    places[row] = {length, next};
  }
  return is_ascii(seen) ? std::optional(out.finish({&text, pads_nulls ? 0U : 1U})) : std::nullopt;
}

std::optional<Column> slice_in_bulk(std::span<const Column> arguments, size_t rows) {
  const std::optional<size_t> from = small_bound(arguments[1]), to = small_bound(arguments[2]);
  if (!from || !to || *from > *to || arguments[0].is_constant()) return std::nullopt;
  const Text* texts = arguments[0].view<Text>().values;
  BulkTextBuilder out(rows);
  out.keep(arguments[0].heap());
  BulkTextBuilder::Loose* const places = out.places();
  Bytes seen{};
  for (size_t row = 0; row < rows; ++row) {
    const char* bytes = texts[row].data();
    const size_t end = std::min(texts[row].size(), *to), begin = std::min(end, *from);
    seen |= load<Bytes>(bytes) & first_bytes(end);
    places[row] = {end - begin, bytes + begin};
  }
  return is_ascii(seen) ? std::optional(out.finish(arguments.first(1))) : std::nullopt;
}

std::optional<Column> replace_in_bulk([[maybe_unused]] const Column& text, [[maybe_unused]] size_t rows,
                                      [[maybe_unused]] const regex::ByteClass& matches,
                                      [[maybe_unused]] std::string_view replacement) {
#ifdef __x86_64__
  if (text.is_constant() || !has_instructions(InstructionSet::Avx512)) return std::nullopt;
  const Text* texts = text.view<Text>().values;
  if (const size_t total = with_avx512([=]() SAMOVAR_INLINE { return total_size(texts, rows); }); total <= most_bytes) {
    BulkTextBuilder out(rows);
    replace_bytes(texts, rows, matches, replacement, out.reserve(total), out.places());
    return out.finish({&text, 1});
  }
#endif
  return std::nullopt;
}

}  // namespace samovar::fn
