#include "data/collation.hpp"

#include <unicode/ucol.h>
#include <unicode/unistr.h>

#include <array>

#include "base/error.hpp"

namespace samovar {
namespace {

// Where Java's order differs from Unicode's for common text: blanks and hyphens count only as accents do, and the
// other ASCII signs have an order of their own.
constexpr std::u16string_view java_rules =
    u"&[first primary ignorable]<<' '<<'\u00A0'<<'\u3000'&[last primary ignorable]<<'-'"
    u"&'_'<','<';'<':'<'!'<'?'<'/'<'.'<'`'<'^'<'~'<''<'\"'<'('<')'<'['<']'<'{'<'}'<'@'<'$'<'*'<'\\'<'&'<'#'<'%'"
    u"<'+'<'<'<'='<'>'<'|'";

}  // namespace

Collation::Collation(const std::string& locale, int strength) {
  constexpr std::array strengths{UCOL_PRIMARY, UCOL_SECONDARY, UCOL_TERTIARY, UCOL_IDENTICAL};
  if (strength < 0 || strength > 3) throw invalid("the collator strength {} is not 0, 1, 2 or 3", strength);
  UErrorCode status = U_ZERO_ERROR;
  collator_.reset(ucol_open(locale.c_str(), &status), ucol_close);
  int32_t size = 0;
  const UChar* own = U_SUCCESS(status) != 0 ? ucol_getRules(collator_.get(), &size) : nullptr;
  // Java's Chinese and Japanese orders are close to ICU's, whose rules take a tenth of a second to compile again.
  if (own != nullptr && size < 2000) {
    const std::u16string rules = std::u16string(own, size).append(java_rules);
    collator_.reset(ucol_openRules(rules.c_str(), -1, UCOL_ON, UCOL_DEFAULT, nullptr, &status), ucol_close);
  }
  if (U_FAILURE(status) != 0) throw environment("cannot collate for {}: {}", shown(locale), u_errorName(status));
  ucol_setStrength(collator_.get(), strengths[strength]);
}

void Collation::append_key(std::string_view text, std::string& out) const {
  const icu::UnicodeString units = icu::UnicodeString::fromUTF8({text.data(), static_cast<int32_t>(text.size())});
  const size_t start = out.size();
  for (int32_t room = 0, size = (4 * units.length()) + 16; size > room;) {
    room = size;
    out.resize(start + room);
    size = ucol_getSortKey(collator_.get(), units.getBuffer(), units.length(), reinterpret_cast<uint8_t*>(&out[start]),
                           room);
    out.resize(start + size);
  }
}

}  // namespace samovar
