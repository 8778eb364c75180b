#pragma once

#include <unicode/uniset.h>

#include <string>
#include <string_view>

// The sets of characters that Java's regular expressions can name. `unicode` is the flag UNICODE_CHARACTER_CLASS.
namespace samovar::regex {

// What stands in \p{...}. Throws for an unknown name.
icu::UnicodeSet named_set(std::string_view name, bool unicode);
// For the letter of \d, \s, \w, \h or \v.
icu::UnicodeSet escaped_set(char letter, bool unicode);
// Adds the other case of each letter, or of each ASCII letter.
void add_other_cases(icu::UnicodeSet& set, bool unicode);

// In PCRE2's syntax.
std::string spell_character(char32_t c);
std::string spell_set(const icu::UnicodeSet& set);

}  // namespace samovar::regex
