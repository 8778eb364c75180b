#include "clover/keys.hpp"

#include "base/strings.hpp"

namespace samovar::clover {

std::vector<std::string> key_parts(std::string_view list) {
  std::vector<std::string> parts;
  for (size_t begin = 0, end = 0; end <= list.size(); ++end) {
    const std::string_view rest = list.substr(end);
    if (!rest.empty() && (rest.find_first_of(";:|") != 0 || rest.starts_with(":="))) continue;
    if (const std::string_view part = trimmed(list.substr(begin, end - begin)); !part.empty()) parts.emplace_back(part);
    begin = end + 1;
  }
  return parts;
}

Ordering ordering_of(const FieldMetadata& field, const std::string& locale, int strength) {
  const bool uses_own = locale.empty() && field.version == Version::V4;
  const std::string& language = uses_own ? field.locale : locale;
  if (field.type != FieldType::String || language.empty()) return {};
  constexpr std::array names = {"base_letter_sensitivity", "accent_sensitivity", "case_sensitivity",
                                "identical_sensitivity"};
  for (size_t i = 0; uses_own && i < names.size(); ++i) {
    if (equals_ignoring_case(field.sensitivity, names.at(i))) strength = static_cast<int>(i);
  }
  return {.collation_strength = strength, .collation_locale = replace_all(language, ".", "_")};
}

}  // namespace samovar::clover
