#pragma once

#include <cstdint>
#include <string>
#include <string_view>

// Java counts, indexes and orders text by UTF-16 units. These do so on UTF-8.
namespace samovar::fn {

bool is_ascii(std::string_view text);
int64_t utf16_length(std::string_view text);
// Negative, zero or positive.
int compare_utf16(std::string_view a, std::string_view b);
// The units from `begin` up to `end`, both cut to the text. A character that is split is left out.
std::string_view utf16_slice(std::string_view text, int64_t begin, int64_t end);
// The unit at which `part` first starts at or after `from`, or last starts at or before it. -1 if it does not.
int64_t index_of(std::string_view text, std::string_view part, int64_t from = 0);
int64_t last_index_of(std::string_view text, std::string_view part, int64_t from = INT64_MAX);

std::u16string to_utf16(std::string_view text);
// Half a pair becomes "?", as when Java writes it.
void append_utf16(std::string& out, std::u16string_view units);

// As String.hashCode.
int32_t hash_code(std::string_view text);

}  // namespace samovar::fn
