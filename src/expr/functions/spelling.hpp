#pragma once

#include <string>

#include "expr/functions/text.hpp"
#include "expr/functions/utf16.hpp"

namespace samovar::fn {

// A word in capitals and a place in it, for phonetic rules. Offsets count from that place.
struct Spelling {
  explicit Spelling(std::string_view text) {
    std::string upper;
    upper_case(upper, text);
    letters = to_utf16(upper);
  }

  // Letters from the place to the end.
  int left() const { return static_cast<int>(letters.size()) - place; }
  // 0 outside the word.
  char16_t operator[](int offset) const { return offset >= -place && offset < left() ? letters[place + offset] : 0; }
  bool is_any(int offset, std::u16string_view set) const { return set.find((*this)[offset]) != set.npos; }

  // Whether one of the choices, which have "|" between them, stands at the offset.
  bool has(int offset, std::string_view choices) const {
    int matched = 0;
    for (const char c : choices) {
      if (c == '|' && matched > 0) return true;
      matched = c == '|' ? 0 : matched >= 0 && (*this)[offset + matched] == static_cast<uint8_t>(c) ? matched + 1 : -1;
    }
    return matched > 0;
  }
  bool starts_with(std::string_view choices) const { return has(-place, choices); }

  std::u16string letters;
  int place = 0;
};

// What some letters sound like, and how many they are.
struct Sound {
  std::string_view code;
  int letters = 1;
};

// The first four characters of the sounds from the word's place on.
inline void append_sounds(std::string& out, Spelling& word, Sound (*sound_at)(const Spelling&)) {
  const size_t end = out.size() + 4;
  while (word.left() > 0 && out.size() < end) {
    const Sound sound = sound_at(word);
    out += sound.code.substr(0, end - out.size());
    word.place += sound.letters;
  }
}

}  // namespace samovar::fn
