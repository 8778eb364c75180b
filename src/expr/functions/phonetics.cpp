#include "expr/functions/phonetics.hpp"

#include <unicode/uchar.h>

#include "base/error.hpp"
#include "expr/functions/spelling.hpp"

namespace samovar::fn {
namespace {

std::string letters_of(std::string_view text) {
  std::string letters;
  for (const char16_t c : Spelling(text).letters) {
    if (c >= 'A' && c <= 'Z') {
      letters += static_cast<char>(c);
    } else if (u_isalpha(c) != 0) {
      throw invalid("{} has no Soundex code, as it has a letter outside A to Z", shown(text));
    }
  }
  return letters;
}

constexpr std::u16string_view vowels = u"AEIOU", front_vowels = u"EIY";

Sound metaphone_c(const Spelling& word) {
  if (word[-1] == 'S' && word.is_any(1, front_vowels)) return {};
  if (word.has(0, "CIA")) return {"X"};
  if (word.is_any(1, front_vowels)) return {"S"};
  const bool is_hard = word[1] != 'H' || word[-1] == 'S' || (word.place == 0 && word.is_any(2, vowels));
  return {is_hard ? "K" : "X"};
}

Sound metaphone_sound(const Spelling& word) {
  const auto itself = [&] { return std::string_view("ABCDEFGHIJKLMNOPQRSTUVWXYZ").substr(word[0] - 'A', 1); };
  const auto unless = [&](bool is_silent) { return is_silent ? Sound{} : Sound{itself()}; };
  if (word[0] != 'C' && word[-1] == word[0]) return {};
  if (word.is_any(0, vowels)) return unless(word.place > 0);
  if (word.is_any(0, u"FJLMNR")) return {itself()};
  if (word.is_any(0, u"WY")) return unless(!word.is_any(1, vowels));
  switch (word[0]) {
    case 'B':
      return unless(word[-1] == 'M' && word.left() == 1);
    case 'C':
      return metaphone_c(word);
    case 'D':
      return word[1] == 'G' && word.is_any(2, front_vowels) ? Sound{"J", 3} : Sound{"T"};
    case 'G':
      if ((word[1] == 'H' && !word.is_any(2, vowels)) || (word.place > 0 && word[1] == 'N')) return {};
      return {word.is_any(1, front_vowels) ? "J" : "K"};
    case 'H':
      return unless(word.is_any(-1, u"CSPTG") || !word.is_any(1, vowels));
    case 'K':
      return unless(word[-1] == 'C');
    case 'P':
      return {word[1] == 'H' ? "F" : "P"};
    case 'Q':
      return {"K"};
    case 'S':
      return {word.has(0, "SH|SIO|SIA") ? "X" : "S"};
    case 'T':
      if (word.has(0, "TIA|TIO")) return {"X"};
      return word[1] == 'H' ? Sound{"0"} : unless(word.has(0, "TCH"));
    case 'V':
      return {"F"};
    case 'X':
      return {"KS"};
    case 'Z':
      return {"S"};
    default:
      return {};
  }
}

}  // namespace

void soundex(std::string& out, std::string_view text) {
  constexpr std::string_view groups = "01230120022455012623010202";
  const std::string letters = letters_of(text);
  if (letters.empty()) return;
  const size_t end = out.size() + 4;
  out += letters.front();
  char last = groups[letters.front() - 'A'];
  for (const char letter : letters) {
    if (letter == 'H' || letter == 'W') continue;
    const char group = groups[letter - 'A'];
    if (group != last && group != '0') out += group;
    last = group;
  }
  out.resize(end, '0');
}

void refined_soundex(std::string& out, std::string_view text) {
  constexpr std::string_view groups = "01360240043788015936020505";
  const std::string letters = letters_of(text);
  out += letters.substr(0, 1);
  for (const char letter : letters) {
    if (groups[letter - 'A'] != out.back()) out += groups[letter - 'A'];
  }
}

void metaphone(std::string& out, std::string_view text) {
  if (utf16_length(text) == 1) return upper_case(out, text);
  Spelling word(text);
  if (word.starts_with("KN|GN|PN|AE|WR")) {
    word.letters.erase(0, 1);
  } else if (word.starts_with("WH")) {
    word.letters.erase(1, 1);
  } else if (word.starts_with("X")) {
    word.letters[0] = 'S';
  }
  append_sounds(out, word, metaphone_sound);
}

}  // namespace samovar::fn
