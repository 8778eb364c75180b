#include "expr/functions/similarity.hpp"

#include <unicode/uchar.h>

#include <algorithm>
#include <numeric>
#include <string>
#include <vector>

#include "base/error.hpp"

namespace samovar::fn {
namespace {

void require_comparable(std::u16string_view a, std::u16string_view b) {
  constexpr size_t most_pairs = 1'000'000'000;
  if (a.size() * b.size() > most_pairs) {
    throw invalid("texts of {} and {} characters pass the limit of {} pairs to compare", a.size(), b.size(),
                  most_pairs);
  }
}

template <bool Swaps>
int64_t edit_distance(std::u16string_view a, std::u16string_view b) {
  require_comparable(a, b);
  thread_local std::vector<uint32_t> cells;
  const size_t width = b.size() + 1;
  cells.resize(3 * width);
  uint32_t *older = cells.data(), *above = older + width, *row = above + width;
  std::iota(row, row + width, 0);
  for (size_t i = 0; i < a.size(); ++i) {
    std::swap(older, above);
    std::swap(above, row);
    row[0] = i + 1;
    for (size_t j = 0; j < b.size(); ++j) {
      const uint32_t change = a[i] == b[j] ? 0 : 1;
      uint32_t best = std::min(above[j + 1] + 1, above[j] + change);
      if (Swaps && i > 0 && j > 0 && a[i] == b[j - 1] && a[i - 1] == b[j]) best = std::min(best, older[j - 1] + change);
      row[j + 1] = std::min(best, row[j] + 1);
    }
  }
  return row[b.size()];
}

std::u16string in_lower_case(std::u16string_view text) {
  std::u16string lower(text);
  for (char16_t& unit : lower) unit = u_tolower(unit);
  return lower;
}

}  // namespace

int64_t levenshtein(std::u16string_view a, std::u16string_view b) { return edit_distance<false>(a, b); }
int64_t damerau_levenshtein(std::u16string_view a, std::u16string_view b) { return edit_distance<true>(a, b); }

int64_t needleman_wunsch(std::u16string_view a, std::u16string_view b) {
  return -levenshtein(in_lower_case(a), in_lower_case(b));
}

double jaro(std::u16string_view a, std::u16string_view b) {
  require_comparable(a, b);
  const auto [shorter, longer] = a.size() > b.size() ? std::pair(b, a) : std::pair(a, b);
  const size_t reach = std::max<size_t>(longer.size() / 2, 1) - 1;
  thread_local std::vector<uint8_t> taken;
  thread_local std::u16string common;
  taken.assign(longer.size(), 0);
  common.clear();
  for (size_t i = 0; i < shorter.size(); ++i) {
    for (size_t j = i - std::min(i, reach); j < std::min(i + reach + 1, longer.size()); ++j) {
      if (shorter[i] != longer[j] || taken[j] != 0) continue;
      taken[j] = 1;
      common += shorter[i];
      break;
    }
  }
  if (common.empty()) return 0;
  size_t misplaced = 0;
  for (size_t j = 0, next = 0; j < longer.size(); ++j) {
    if (taken[j] != 0) misplaced += longer[j] != common[next++] ? 1 : 0;
  }
  const size_t in_place = common.size() - (misplaced / 2);
  const auto matches = static_cast<double>(common.size());
  return ((matches / a.size()) + (matches / b.size()) + (in_place / matches)) / 3;
}

// Unlike Winkler's own, the bonus counts a common start of any length.
double jaro_winkler(std::u16string_view a, std::u16string_view b) {
  const double similarity = jaro(a, b);
  if (similarity < 0.7) return similarity;
  const auto prefix = static_cast<double>(std::ranges::mismatch(a, b).in1 - a.begin());
  return similarity + (std::min(0.1, 1.0 / std::max(a.size(), b.size())) * prefix * (1 - similarity));
}

}  // namespace samovar::fn
