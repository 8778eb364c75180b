#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace samovar {

// A run of one pattern letter, or literal text.
struct DateToken {
  char letter = 0;
  int count = 0;
  std::string literal;
};

// Splits a java.text.SimpleDateFormat pattern. Throws Error where Java refuses it.
std::vector<DateToken> parse_date_pattern(std::string_view mask);

}  // namespace samovar
