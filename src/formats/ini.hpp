#pragma once

#include <string>
#include <vector>

namespace samovar {

struct IniEntry {
  std::string key, value, section;
};

// The entries of an INI file in order, or of one section, which must exist. `file` is for errors. A backslash is text.
std::vector<IniEntry> parse_ini(std::string_view text, const std::string& file, const std::string& only_section);

}  // namespace samovar
