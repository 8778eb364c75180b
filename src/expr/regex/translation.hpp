#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

namespace samovar::regex {

// A class whose members outside ASCII are all or none, so that each byte can be judged alone.
struct ByteClass {
  std::array<bool, 256> holds{};
  bool repeats = false;  // It is followed by +.
};

// One of Java's patterns in PCRE2's syntax.
struct Translation {
  std::string pattern;
  // Where the whole pattern is no more than this.
  std::optional<std::string> literal;
  std::optional<ByteClass> byte_class;
};

// Throws for the errors that it meets. PCRE2 finds the rest.
Translation translate(std::string_view java_pattern);

}  // namespace samovar::regex
