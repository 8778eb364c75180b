#pragma once

#include <cstdint>
#include <string_view>

// These take UTF-16, and throw for texts past the limit on the product of their lengths.
namespace samovar::fn {

int64_t levenshtein(std::u16string_view a, std::u16string_view b);
// Also counts swapping two neighbours as one edit, if neither is edited again.
int64_t damerau_levenshtein(std::u16string_view a, std::u16string_view b);
// An alignment's score where every edit costs 1 and case does not count, so 0 at best.
int64_t needleman_wunsch(std::u16string_view a, std::u16string_view b);

// From 0 to 1.
double jaro(std::u16string_view a, std::u16string_view b);
double jaro_winkler(std::u16string_view a, std::u16string_view b);
// As the library SecondString has them, which matches within half the shorter text and counts at most four letters of a
// common start.
double second_string_jaro(std::u16string_view a, std::u16string_view b);
double second_string_jaro_winkler(std::u16string_view a, std::u16string_view b);
// The share of pairs of adjacent letters, within words, that both have.
double pair_similarity(std::u16string_view a, std::u16string_view b);

}  // namespace samovar::fn
