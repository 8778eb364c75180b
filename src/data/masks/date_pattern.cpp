#include "data/masks/date_pattern.hpp"

#include "base/error.hpp"

namespace samovar {

std::vector<DateToken> parse_date_pattern(std::string_view mask) {
  const auto refusal = [mask](std::string_view why) { return invalid("{} is not a date mask: {}", shown(mask), why); };
  std::vector<DateToken> tokens;
  bool quoted = false;
  for (size_t at = 0; at < mask.size(); ++at) {
    const char c = mask[at];
    if (!quoted && (c | 0x20) >= 'a' && (c | 0x20) <= 'z') {
      if (std::string_view("GyYMLwWDdFEuaHkKhmsSzZX").find(c) == std::string_view::npos) {
        throw refusal(fmt::format("{0} stands for no field; for the letter itself write '{0}'", c));
      }
      if (at == 0 || mask[at - 1] != c) tokens.push_back({.letter = c});
      if (++tokens.back().count > 3 && c == 'X') throw refusal("an offset is X, XX or XXX");
    } else if (c == '\'' && !mask.substr(at).starts_with("''")) {
      quoted = !quoted;
    } else {
      if (c == '\'') ++at;
      if (tokens.empty() || tokens.back().letter != 0) tokens.emplace_back();
      tokens.back().literal += c;
    }
  }
  if (quoted) throw refusal("a quote is not closed");
  return tokens;
}

}  // namespace samovar
