#include "expr/regex/character_sets.hpp"

#include <unicode/uchar.h>

#include <algorithm>
#include <array>

#include "base/error.hpp"
#include "base/strings.hpp"

namespace samovar::regex {
namespace {

// In ICU's syntax. A class with no ASCII form means the same under either flag.
struct NamedClass {
  std::string_view name, ascii, unicode;
};

constexpr auto named_classes = std::to_array<NamedClass>({
    {"Lower", "[a-z]", "[:Lowercase:]"},
    {"Upper", "[A-Z]", "[:Uppercase:]"},
    {"Alpha", "[a-zA-Z]", "[:Alphabetic:]"},
    {"Digit", "[0-9]", "[:Nd:]"},
    {"Alnum", "[a-zA-Z0-9]", "[[:Alphabetic:][:Nd:]]"},
    {"Punct", R"([!-/\:-@\[-`\{-~])", "[:P:]"},
    {"Graph", "[!-~]", "[:graph:]"},
    {"Print", R"([\ -~])", "[:print:]"},
    {"Blank", R"([\ \t])", "[:blank:]"},
    {"Cntrl", R"([\x00-\x1F\x7F])", "[:Cc:]"},
    {"XDigit", "[0-9a-fA-F]", "[:xdigit:]"},
    {"Space", R"([\ \t-\r])", "[:White_Space:]"},
    {"Word", "[a-zA-Z0-9_]", "[[:Alphabetic:][:M:][:Nd:][:Pc:][:Join_Control:]]"},
    {"ASCII", "", R"([\x00-\x7F])"},
    {"L1", "", R"([\x00-\xFF])"},
    {"LD", "", "[[:L:][:Nd:]]"},
    {"all", "", "[:Any:]"},
    {"javaLowerCase", "", "[:Lowercase:]"},
    {"javaUpperCase", "", "[:Uppercase:]"},
    {"javaTitleCase", "", "[:Lt:]"},
    {"javaAlphabetic", "", "[:Alphabetic:]"},
    {"javaIdeographic", "", "[:Ideographic:]"},
    {"javaDigit", "", "[:Nd:]"},
    {"javaDefined", "", "[:Assigned:]"},
    {"javaLetter", "", "[:L:]"},
    {"javaLetterOrDigit", "", "[[:L:][:Nd:]]"},
    {"javaSpaceChar", "", "[:Z:]"},
    {"javaWhitespace", "", R"([[[:Z:]\t-\r\x1C-\x1F]-[\xA0\u2007\u202F]])"},
    {"javaISOControl", "", "[:Cc:]"},
    {"javaMirrored", "", "[:Bidi_Mirrored:]"},
    {"javaJavaIdentifierStart", "", "[[:L:][:Nl:][:Sc:][:Pc:]]"},
    {"javaJavaIdentifierPart", "", "[[:L:][:Nl:][:Sc:][:Pc:][:Nd:][:Mn:][:Mc:][:Cf:]]"},
});

icu::UnicodeSet set_of(std::string_view pattern, std::string_view name = {}) {
  UErrorCode status = U_ZERO_ERROR;
  icu::UnicodeSet set(icu::UnicodeString::fromUTF8(std::string(pattern)), status);
  if (U_FAILURE(status) != 0) throw invalid("no class of characters is called {}", shown(name));
  return set;
}

std::string spell_ranges(icu::UnicodeSet set) {
  constexpr int few_ranges = 40;
  std::string text;
  for (const char* category : {"L", "Lu", "Ll", "Lo", "M", "Mn", "N", "Nd", "P", "S", "C", "Cn"}) {
    if (set.getRangeCount() <= few_ranges) break;
    const icu::UnicodeSet members = set_of(fmt::format("[:{}:]", category)).remove(0xD800, 0xDFFF);
    if (set.containsAll(members) == 0) continue;
    text += fmt::format("\\p{{{}}}", category);
    set.removeAll(members);
  }
  for (int i = 0; i < set.getRangeCount(); ++i) {
    text += spell_character(set.getRangeStart(i));
    if (set.getRangeEnd(i) != set.getRangeStart(i)) text += "-" + spell_character(set.getRangeEnd(i));
  }
  return text;
}

}  // namespace

icu::UnicodeSet named_set(std::string_view name, bool unicode) {
  const bool is_property = name.starts_with("Is");
  const std::string_view bare = name.substr(is_property ? 2 : 0);
  for (const NamedClass& known : named_classes) {
    if (known.name == bare) return set_of(unicode || is_property || known.ascii.empty() ? known.unicode : known.ascii);
  }
  return set_of(
      name.starts_with("In") ? fmt::format("\\p{{Block={}}}", name.substr(2)) : fmt::format("\\p{{{}}}", bare), name);
}

icu::UnicodeSet escaped_set(char letter, bool unicode) {
  if (letter == 'h') return set_of(R"([\ \t\xA0\u1680\u180E\u2000-\u200A\u202F\u205F\u3000])");
  if (letter == 'v') return set_of(R"([\n-\r\x85\u2028\u2029])");
  return named_set(letter == 'd' ? "Digit" : letter == 's' ? "Space" : "Word", unicode);
}

void add_other_cases(icu::UnicodeSet& set, bool unicode) {
  if (unicode) set.closeOver(USET_CASE_INSENSITIVE).removeAllStrings();
  for (UChar32 upper = 'A'; upper <= 'Z'; ++upper) {
    if (set.contains(upper) != 0 || set.contains(upper + 32) != 0) set.add(upper).add(upper + 32);
  }
}

std::string spell_character(char32_t c) { return fmt::format("\\x{{{:x}}}", static_cast<uint32_t>(c)); }

std::string spell_set(const icu::UnicodeSet& set) {
  icu::UnicodeSet members(set), others(set);
  members.remove(0xD800, 0xDFFF);
  others.complement().remove(0xD800, 0xDFFF);
  if (members.isEmpty() != 0) return "(?:(?!))";
  if (others.isEmpty() != 0) return "(?s:.)";
  const std::string listed = spell_ranges(members), excluded = spell_ranges(others);
  return listed.size() <= excluded.size() ? "[" + listed + "]" : "[^" + excluded + "]";
}

}  // namespace samovar::regex
