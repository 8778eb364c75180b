#include "expr/functions/similarity.hpp"

#include <unicode/uchar.h>

#include <algorithm>
#include <array>
#include <bit>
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

// Myers's method, with Hyyrö's term for swaps: a word holds a whole column of the table, as differences between its
// cells. `b` has 1 to 64 units, all below 256.
template <bool Swaps>
int64_t distance_in_one_word(std::u16string_view a, std::u16string_view b) {
  thread_local std::array<uint64_t, 256> places{};
  for (size_t j = 0; j < b.size(); ++j) places[b[j]] |= uint64_t{1} << j;
  uint64_t rises = ~uint64_t{0}, falls = 0, same = 0, earlier_matches = 0;
  for (const char16_t unit : a) {
    const uint64_t matches = unit < places.size() ? places[unit] : 0;
    const uint64_t swaps = Swaps ? ((~same & matches) << 1) & earlier_matches : 0;
    same = (((matches & rises) + rises) ^ rises) | matches | falls | swaps;
    const uint64_t grew = ((falls | ~(same | rises)) << 1) | 1, shrank = (rises & same) << 1;
    rises = shrank | ~(same | grew);
    falls = same & grew;
    earlier_matches = matches;
  }
  for (const char16_t unit : b) places[unit] = 0;
  const size_t unused = 64 - b.size();
  return std::ssize(a) + std::popcount(rises << unused) - std::popcount(falls << unused);
}

template <bool Swaps>
int64_t edit_distance(std::u16string_view a, std::u16string_view b) {
  if (!b.empty() && b.size() <= 64 && std::ranges::max(b) < 256) return distance_in_one_word<Swaps>(a, b);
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

struct Pairing {
  // Pairs each character of `from` with the first equal one of `to` that is free and near its position.
  void find(std::u16string_view from, std::u16string_view to, size_t before, size_t after) {
    require_comparable(from, to);
    taken.assign(to.size(), 0);
    common.clear();
    for (size_t i = 0; i < from.size(); ++i) {
      for (size_t j = i - std::min(i, before); j < std::min(i + after, to.size()); ++j) {
        if (from[i] != to[j] || taken[j] != 0) continue;
        taken[j] = 1;
        common += from[i];
        break;
      }
    }
  }

  std::vector<uint8_t> taken;
  std::u16string common;
};

double jaro_score(std::u16string_view a, std::u16string_view b, size_t common, size_t misplaced) {
  const size_t in_place = common - (misplaced / 2);
  const auto matches = static_cast<double>(common);
  return common == 0 ? 0 : ((matches / a.size()) + (matches / b.size()) + (in_place / matches)) / 3;
}

double common_start(std::u16string_view a, std::u16string_view b) {
  return static_cast<double>(std::ranges::mismatch(a, b).in1 - a.begin());
}

void list_pairs(std::u16string_view text, std::vector<uint32_t>& pairs) {
  const auto is_blank = [](char16_t c) { return c == ' ' || (c >= '\t' && c <= '\r'); };
  pairs.clear();
  for (size_t i = 1; i < text.size(); ++i) {
    if (!is_blank(text[i - 1]) && !is_blank(text[i])) pairs.push_back(uint32_t{text[i - 1]} << 16 | text[i]);
  }
  std::ranges::sort(pairs);
}

}  // namespace

int64_t levenshtein(std::u16string_view a, std::u16string_view b) { return edit_distance<false>(a, b); }
int64_t damerau_levenshtein(std::u16string_view a, std::u16string_view b) { return edit_distance<true>(a, b); }

int64_t needleman_wunsch(std::u16string_view a, std::u16string_view b) {
  return -levenshtein(in_lower_case(a), in_lower_case(b));
}

double jaro(std::u16string_view a, std::u16string_view b) {
  const auto [shorter, longer] = a.size() > b.size() ? std::pair(b, a) : std::pair(a, b);
  const size_t reach = std::max<size_t>(longer.size() / 2, 1) - 1;
  thread_local Pairing pairing;
  pairing.find(shorter, longer, reach, reach + 1);
  size_t misplaced = 0;
  for (size_t j = 0, next = 0; j < longer.size(); ++j) {
    if (pairing.taken[j] != 0) misplaced += longer[j] != pairing.common[next++] ? 1 : 0;
  }
  return jaro_score(a, b, pairing.common.size(), misplaced);
}

// Unlike Winkler's own, the bonus counts a common start of any length.
double jaro_winkler(std::u16string_view a, std::u16string_view b) {
  const double similarity = jaro(a, b);
  if (similarity < 0.7) return similarity;
  return similarity + (std::min(0.1, 1.0 / std::max(a.size(), b.size())) * common_start(a, b) * (1 - similarity));
}

double second_string_jaro(std::u16string_view a, std::u16string_view b) {
  const size_t reach = (std::min(a.size(), b.size()) / 2) + 1;
  thread_local Pairing forward, backward;
  forward.find(a, b, reach, reach);
  backward.find(b, a, reach, reach);
  if (forward.common.size() != backward.common.size()) return 0;
  size_t misplaced = 0;
  for (size_t i = 0; i < forward.common.size(); ++i) misplaced += forward.common[i] != backward.common[i] ? 1 : 0;
  return jaro_score(a, b, forward.common.size(), misplaced);
}

double second_string_jaro_winkler(std::u16string_view a, std::u16string_view b) {
  const double similarity = second_string_jaro(a, b);
  return similarity + (std::min(common_start(a, b), 4.0) * 0.1 * (1 - similarity));
}

double pair_similarity(std::u16string_view a, std::u16string_view b) {
  if (a.empty() && b.empty()) return 1;
  thread_local std::vector<uint32_t> first, second, shared;
  list_pairs(a, first);
  list_pairs(b, second);
  shared.clear();
  std::ranges::set_intersection(first, second, std::back_inserter(shared));
  return 2.0 * shared.size() / (first.size() + second.size());
}

}  // namespace samovar::fn
