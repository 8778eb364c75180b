#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Text of documents and settings. Functions on the values of rows are in expr/.
namespace samovar {

// Equal for texts that Java's equalsIgnoreCase finds equal.
std::string fold_case(std::string_view text);
bool equals_ignoring_case(std::string_view a, std::string_view b);

// Without leading and trailing blanks, tabs and line ends.
std::string_view trimmed(std::string_view text);
std::vector<std::string> split(std::string_view text, std::string_view separator);
std::string join(const std::vector<std::string>& parts, std::string_view separator);
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);

// The whole text must be a decimal integer, with an optional sign.
std::optional<int64_t> parse_integer(std::string_view text);
// Y, YES, TRUE and 1, in any case.
bool is_yes(std::string_view text);

// ` Did you mean "country"?`, or nothing when no candidate is close.
std::string suggestion(std::string_view wrong, const std::vector<std::string>& candidates);

// In quotes, with JSON's escapes.
void append_json_string(std::string& out, std::string_view text);
void append_utf8(std::string& out, char32_t code_point);
// Removes the first character of `text`, which is not empty. A byte that starts no character gives U+FFFD.
char32_t take_code_point(std::string_view& text);

}  // namespace samovar
