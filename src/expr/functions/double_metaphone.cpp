// The rules of Lawrence Philips's Double Metaphone, for its primary code.

#include "expr/functions/phonetics.hpp"
#include "expr/functions/spelling.hpp"

namespace samovar::fn {
namespace {

bool is_vowel(const Spelling& word, int offset) { return word.is_any(offset, u"AEIOUY"); }
bool is_germanic(const Spelling& word) { return word.starts_with("VAN |VON |SCH"); }

bool is_slavic_or_germanic(const Spelling& word) {
  return word.letters.find_first_of(u"WK") != std::u16string::npos || word.letters.find(u"CZ") != std::u16string::npos;
}

// One letter, or two if the second is among `silent`.
Sound with_any(const Spelling& word, std::string_view code, std::u16string_view silent) {
  return {code, word.is_any(1, silent) ? 2 : 1};
}

Sound sound_of_ch(const Spelling& word) {
  const bool is_first = word.place == 0;
  const bool is_greek = is_first && word.has(1, "HARAC|HARIS|HOR|HYM|HIA|HEM") && !word.starts_with("CHORE");
  const bool ends_syllable =
      (is_first || word.is_any(-1, u"AOUE")) && (word.is_any(2, u"LRNMBHFVW ") || word.left() == 2);
  const bool is_hard = (!is_first && word.has(0, "CHAE")) || is_greek || is_germanic(word) || ends_syllable ||
                       word.has(-2, "ORCHES|ARCHIT|ORCHID") || word.is_any(2, u"TS") || word.starts_with("MC");
  return {is_hard ? "K" : "X", 2};
}

Sound sound_of_c(const Spelling& word) {
  const bool is_ach = word.place > 1 && !is_vowel(word, -2) && word.has(-1, "ACH") &&
                      (!word.is_any(2, u"IE") || word.has(-2, "BACHER|MACHER"));
  if (is_ach || word.has(0, "CHIA")) return {"K", 2};
  if (word.place == 0 && word.has(0, "CAESAR")) return {"S", 2};
  if (word[1] == 'H') return sound_of_ch(word);
  if (word[1] == 'Z' && !word.has(-2, "WICZ")) return {"S", 2};
  if (word.has(1, "CIA")) return {"X", 3};
  if (word[1] == 'C' && (word.place != 1 || word[-1] != 'M')) {
    if (!word.is_any(2, u"IEH") || word.has(2, "HU")) return {"K", 2};
    return {(word.place == 1 && word[-1] == 'A') || word.has(-1, "UCCEE|UCCES") ? "KS" : "X", 3};
  }
  if (word.is_any(1, u"KGQ")) return {"K", 2};
  if (word.is_any(1, u"IEY")) return {"S", 2};
  if (word.has(1, " C| Q| G")) return {"K", 3};
  return {"K", word[1] == 'C' && !word.has(1, "CE|CI") ? 2 : 1};
}

Sound sound_of_gh(const Spelling& word) {
  if (word.place == 0) return {word[2] == 'I' ? "J" : "K", 2};
  if (!is_vowel(word, -1)) return {"K", 2};
  if (word.is_any(-2, u"BHD") || word.is_any(-3, u"BHD") || word.is_any(-4, u"BH")) return {"", 2};
  if (word[-1] == 'U' && word.is_any(-3, u"CGLRT")) return {"F", 2};
  return {word[-1] == 'I' ? "" : "K", 2};
}

Sound sound_of_g(const Spelling& word) {
  if (word[1] == 'H') return sound_of_gh(word);
  const bool is_western = !is_slavic_or_germanic(word);
  if (word[1] == 'N') {
    const bool is_heard = !is_western || (word.place == 1 && is_vowel(word, -1)) || word.has(2, "EY");
    return {is_heard ? "KN" : "N", 2};
  }
  if (word.has(1, "LI") && is_western) return {"KL", 2};
  if (word.place == 0 && word.has(1, "Y|ES|EP|EB|EL|EY|IB|IL|IN|IE|EI|ER")) return {"K", 2};
  if (word.has(1, "ER|Y") && !word.starts_with("DANGER|RANGER|MANGER") && !word.is_any(-1, u"EI") &&
      !word.has(-1, "RGY|OGY")) {
    return {"K", 2};
  }
  if (word.is_any(1, u"EIY") || word.has(-1, "AGGI|OGGI"))
    return {is_germanic(word) || word.has(1, "ET") ? "K" : "J", 2};
  return with_any(word, "K", u"G");
}

Sound sound_of_j(const Spelling& word) {
  if (word.starts_with("SAN ")) return {"H"};
  if (word.has(0, "JOSE")) return {(word.place == 0 && word[4] == ' ') || word.letters.size() == 4 ? "H" : "J"};
  const bool is_spanish = is_vowel(word, -1) && !is_slavic_or_germanic(word) && word.is_any(1, u"AO");
  const bool is_heard =
      word.place == 0 || is_spanish || word.left() == 1 || (!word.is_any(1, u"LTKSNMBZ") && !word.is_any(-1, u"SKL"));
  return with_any(word, is_heard ? "J" : "", u"J");
}

Sound sound_of_s(const Spelling& word) {
  if (word.has(-1, "ISL|YSL")) return {};
  if (word.place == 0 && word.has(0, "SUGAR")) return {"X"};
  if (word[1] == 'H') return {word.has(1, "HEIM|HOEK|HOLM|HOLZ") ? "S" : "X", 2};
  if (word.has(0, "SIO|SIA")) return {"S", 3};
  if (word.has(0, "SCH")) {
    return {word.has(3, "OO|UY|ED|EM") ? "SK" : "X", 3};
  }
  if (word[1] == 'C') return {word.is_any(2, u"IEY") ? "S" : "SK", 3};
  return with_any(word, word.left() == 1 && word.has(-2, "AI|OI") ? "" : "S", u"SZ");
}

Sound sound_of_t(const Spelling& word) {
  if (word.has(0, "TION|TIA|TCH")) return {"X", 3};
  if (word.has(0, "TH|TTH")) return {word.has(2, "OM|AM") || is_germanic(word) ? "T" : "0", 2};
  return with_any(word, "T", u"TD");
}

Sound sound_of_w(const Spelling& word) {
  if (word[1] == 'R') return {"R", 2};
  if (word.place == 0 && (is_vowel(word, 1) || word[1] == 'H')) return {"A"};
  return word.has(0, "WICZ|WITZ") && !word.starts_with("SCH") ? Sound{"TS", 4} : Sound{};
}

Sound sound_at(const Spelling& word) {
  if (is_vowel(word, 0)) return {word.place == 0 ? "A" : ""};
  switch (word[0]) {
    case 'B':
      return with_any(word, "P", u"B");
    case u'Ç':
      return {"S"};
    case 'C':
      return sound_of_c(word);
    case 'D':
      if (word[1] == 'G') return word.is_any(2, u"IEY") ? Sound{"J", 3} : Sound{"TK", 2};
      return with_any(word, "T", u"TD");
    case 'F':
      return with_any(word, "F", u"F");
    case 'G':
      return sound_of_g(word);
    case 'H':
      return (word.place == 0 || is_vowel(word, -1)) && is_vowel(word, 1) ? Sound{"H", 2} : Sound{};
    case 'J':
      return sound_of_j(word);
    case 'K':
      return with_any(word, "K", u"K");
    case 'L':
      return with_any(word, "L", u"L");
    case 'M':
      return with_any(word, "M", word.has(-1, "UMB") && (word.left() == 2 || word.has(2, "ER")) ? u"B" : u"M");
    case 'N':
      return with_any(word, "N", u"N");
    case u'Ñ':
      return {"N"};
    case 'P':
      return word[1] == 'H' ? Sound{"F", 2} : with_any(word, "P", u"PB");
    case 'Q':
      return with_any(word, "K", u"Q");
    case 'R': {
      const bool is_french =
          word.left() == 1 && !is_slavic_or_germanic(word) && word.has(-2, "IE") && !word.has(-4, "ME|MA");
      return with_any(word, is_french ? "" : "R", u"R");
    }
    case 'S':
      return sound_of_s(word);
    case 'T':
      return sound_of_t(word);
    case 'V':
      return with_any(word, "F", u"V");
    case 'W':
      return sound_of_w(word);
    case 'X':
      if (word.place == 0) return {"S"};
      return with_any(word, word.left() == 1 && word.has(-2, "AU|OU") ? "" : "KS", u"CX");
    case 'Z':
      return word[1] == 'H' ? Sound{"J", 2} : with_any(word, "S", u"Z");
    default:
      return {};
  }
}

}  // namespace

bool double_metaphone(std::string& out, std::string_view text) {
  Spelling word(java_trimmed(text));
  if (word.starts_with("GN|KN|PN|WR|PS")) word.place = 1;
  append_sounds(out, word, sound_at);
  return !word.letters.empty();
}

}  // namespace samovar::fn
