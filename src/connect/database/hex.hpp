#pragma once

#include <string>

namespace samovar::db {

inline void append_hex(std::string& out, std::string_view bytes) {
  constexpr std::string_view digits = "0123456789abcdef";
  for (const unsigned char byte : bytes) out.append({digits[byte >> 4], digits[byte & 15]});
}

// Returns the number of bytes. `out` may be where the digits are.
inline size_t write_unhexed(std::string_view digits, char* out) {
  const auto value = [](char digit) { return (digit & 15) + (digit > '9' ? 9 : 0); };
  for (size_t i = 0; i + 1 < digits.size(); i += 2)
    out[i / 2] = static_cast<char>(value(digits[i]) << 4 | value(digits[i + 1]));
  return digits.size() / 2;
}

}  // namespace samovar::db
