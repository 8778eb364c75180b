#pragma once

#include <string>
#include <string_view>

#include "data/masks/locale.hpp"

namespace samovar {

// What a java.text.DecimalFormat pattern says.
struct NumberPattern {
  struct Affixes {
    std::string prefix, suffix;
    bool operator==(const Affixes&) const = default;
  };

  // Throws Error where Java refuses the pattern.
  static NumberPattern parse(std::string_view mask, const NumberSymbols& symbols);

  Affixes positive, negative;
  int min_integer = 0, max_integer = 0;  // The most counts only with an exponent.
  int min_fraction = 0, max_fraction = 0;
  int group_size = 0;       // 0 without grouping.
  int exponent_digits = 0;  // 0 without an exponent.
  int percent_places = 0;   // 2 for percent, 3 for per mille.
  bool always_show_point = false;
};

}  // namespace samovar
