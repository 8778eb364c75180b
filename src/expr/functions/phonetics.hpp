#pragma once

#include <string>
#include <string_view>

// Codes for how a name sounds in English, as Apache Commons Codec gives them. They append to `out`.
namespace samovar::fn {

// These two throw for a letter outside A to Z.
void soundex(std::string& out, std::string_view text);
void refined_soundex(std::string& out, std::string_view text);

// At most four characters.
void metaphone(std::string& out, std::string_view text);
// The primary code. False for blank text, which has none.
bool double_metaphone(std::string& out, std::string_view text);

}  // namespace samovar::fn
