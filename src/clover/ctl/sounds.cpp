#include <algorithm>

#include "clover/conformity.hpp"
#include "clover/ctl/library.hpp"
#include "expr/functions/phonetics.hpp"
#include "expr/functions/text.hpp"
#include "expr/functions/utf16.hpp"

// How alike names are. Clover's Metaphone and NYSIIS each have rules of their own.
namespace samovar::clover::ctl {
namespace {

using View = std::string_view;

bool is_among(char letter, View letters) { return letters.find(letter) != View::npos; }
bool is_vowel(char letter) { return is_among(letter, "AEIOU"); }

std::string capitals(const Call& call) {
  std::string word;
  fn::upper_case(word, fn::java_trimmed(call.text(0)));
  return word;
}

// What some letters sound like.
struct Sound {
  View code;
  size_t letters = 1;
};

// `before` is a blank at the start of a word, and `rest` has blanks after its end.
Sound consonant_sound(char before, View rest) {
  const bool is_first = before == ' ', is_soft = is_among(rest[1], "EIY");
  const bool has_i_and_vowel = rest.substr(1, 2) == "IA" || rest.substr(1, 2) == "IO";
  const auto only_if = [own = rest.substr(0, 1)](bool is_heard) { return Sound{is_heard ? own : ""}; };
  switch (rest[0]) {
    case 'B':
      return only_if(before != 'M' || rest[1] != ' ');
    case 'C':
      if (rest[1] == 'H' && before != 'S') return {"X", 2};
      return {rest.starts_with("CIA") ? "X" : is_soft ? "S" : "K"};
    case 'G':
      if (rest[1] == 'N' || (rest[1] == 'H' && !is_vowel(rest[2]))) return {};
      return {is_soft ? "J" : "K"};
    case 'H':
      return only_if(!is_vowel(before) || is_vowel(rest[1]));
    case 'K':
      return only_if(before != 'C' && !(is_first && rest[1] == 'N'));
    case 'P':
      return rest[1] == 'H' ? Sound{"F"} : only_if(!is_first || rest[1] != 'N');
    case 'S':
      return rest[1] == 'H' ? Sound{"X", 2} : Sound{has_i_and_vowel ? "X" : "S"};
    case 'T':
      if (rest[1] == 'H') return {"0", 2};
      return has_i_and_vowel ? Sound{"X"} : only_if(!rest.starts_with("TCH"));
    case 'W':
    case 'Y':
      return only_if(is_vowel(rest[1]));
    case 'X':
      return {is_first ? "S" : "KS"};
    default:
      const size_t renamed = View("DQVZ").find(rest[0]);
      return renamed == View::npos ? only_if(true) : Sound{View("TKFS").substr(renamed, 1)};
  }
}

void metaphone(const Call& call) {
  std::string word = capitals(call);
  if (!fn::is_ascii(word) || word.find_first_of("0123456789") != View::npos)
    throw invalid("{} is not an English word", shown(call.text(0)));
  std::erase_if(word, [](char letter) { return letter < 'A' || letter > 'Z'; });
  if (word.starts_with("AE")) word.erase(0, 1);
  const size_t end = word.size() + 1;
  word = " " + word + "  ";
  std::string& out = call.out();
  // TH takes two places of the length, though it gives one character.
  int64_t room = call.has(1) ? call.whole(1) : 4;
  for (size_t at = 1; at < end && room > 0;) {
    const View rest = View(word).substr(at);
    const bool is_doubled = rest[0] == word[at - 1] && rest[0] != 'C';
    const Sound sound = is_vowel(rest[0]) ? Sound{rest.substr(0, at == 1 ? 1 : 0)}
                        : is_doubled      ? Sound{}
                                          : consonant_sound(word[at - 1], rest);
    out += sound.code;
    room -= sound.code == "0" ? 2 : std::ssize(sound.code);
    at += sound.letters;
  }
}

using Rewrite = std::pair<View, View>;

void rewrite_at(std::string& word, size_t at, std::initializer_list<Rewrite> rules) {
  const auto* rule =
      std::ranges::find_if(rules, [&](const Rewrite& own) { return View(word).substr(at).starts_with(own.first); });
  if (rule != rules.end()) word.replace(at, rule->first.size(), rule->second);
}

void nysiis(const Call& call) {
  std::string word = capitals(call);
  std::string& key = call.out();
  if (word.empty()) return;
  rewrite_at(word, 0, {{"MAC", "MCC"}, {"KN", "NN"}, {"K", "C"}, {"PH", "FF"}, {"PF", "FF"}, {"SCH", "SSS"}});
  if (word.size() > 1) {
    rewrite_at(word, word.size() - 2,
               {{"EE", "Y"}, {"IE", "Y"}, {"DT", "D"}, {"RT", "D"}, {"RD", "D"}, {"NT", "D"}, {"ND", "D"}});
  }
  key = word[0];
  for (size_t at = 1; at < word.size(); ++at) {
    rewrite_at(
        word, at,
        {{"EV", "AF"}, {"Q", "G"}, {"Z", "S"}, {"M", "N"}, {"KN", "NN"}, {"K", "C"}, {"SCH", "SSS"}, {"PH", "FF"}});
    const bool follows_vowel = is_vowel(word[at - 1]);
    const bool is_silent =
        word[at] == 'H' ? !follows_vowel || !is_vowel(word[at + 1]) : word[at] == 'W' && follows_vowel;
    word[at] = is_silent ? word[at - 1] : is_vowel(word[at]) ? 'A' : word[at];
    if (word[at] != key.back() || static_cast<signed char>(word[at]) < 0) key += word[at];
  }
  if (is_among(key.back(), "SA")) {
    key.pop_back();
  } else if (key.ends_with("AY")) {
    key.erase(key.size() - 2, 1);
  }
}

// After the texts may come the strength, the locale and the most edits to count, each of which may be left out.
void edit_distance(const Call& call) {
  size_t next = 2;
  const auto comes = [&](Kind kind) { return next < call.size() && call[next].kind == kind; };
  const int64_t strength = comes(Kind::Integer) ? call.whole(next++) : 4;
  const View locale = comes(Kind::String) ? call.text(next++) : "";
  const int64_t most = comes(Kind::Integer) ? call.whole(next) : 3;
  if (strength < 1 || strength > 4) throw invalid("the strength {} is not from 1 to 4", strength);
  const auto& count = call.compiled<EditCounter>("edits", {fmt::format("{} {}", strength, most), locale}, [&] {
    Tolerance tolerance{.letters = static_cast<int>(most), .locale = std::string(locale)};
    tolerance.levels.at(strength - 1) = true;
    return edit_counter(tolerance);
  });
  call.give(count(call.text(0), call.text(1)));
}

constexpr auto functions = std::to_array<Builtin>({
    {"12 soundex(s!)s", [](const Call& c) { fn::soundex(c.out(), c.text(0)); }},
    {"12 metaphone(s!;i)s", metaphone},
    {"12 NYSIIS(s!)s", nysiis},
    {"12 edit_distance|editDistance(ss;ii)i", edit_distance},
    {"12 edit_distance|editDistance(sss;i)i", edit_distance},
    {"12 edit_distance|editDistance(ssis;i)i", edit_distance},
});

}  // namespace

std::span<const Builtin> sound_functions() { return functions; }

}  // namespace samovar::clover::ctl
