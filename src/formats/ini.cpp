#include "formats/ini.hpp"

#include "base/error.hpp"
#include "base/strings.hpp"

namespace samovar {

std::vector<IniEntry> parse_ini(std::string_view text, const std::string& file, const std::string& only_section) {
  std::vector<IniEntry> entries;
  std::string section = "?";  // What ini4j calls the part before the first section.
  bool has_section = only_section.empty();
  size_t number = 0;
  for (const std::string& whole : split(replace_all(replace_all(text, "\r\n", "\n"), "\r", "\n"), "\n")) {
    ++number;
    const std::string_view line = trimmed(whole);
    if (line.empty() || line.front() == ';' || line.front() == '#') continue;
    if (line.front() == '[') {
      if (line.back() != ']')
        throw invalid("\"{}\", line {}: the section {} lacks its \"]\"", file, number, shown(line));
      section = trimmed(line.substr(1, line.size() - 2));
      has_section |= section == only_section;
    } else if (only_section.empty() || section == only_section) {
      const size_t sign = line.find_first_of("=:");
      const std::string_view value = sign == std::string_view::npos ? "" : trimmed(line.substr(sign + 1));
      entries.push_back({std::string(trimmed(line.substr(0, sign))), std::string(value), section});
    }
  }
  if (!has_section) throw invalid("\"{}\" has no section {}", file, shown(only_section));
  return entries;
}

}  // namespace samovar
