#pragma once

#include <cstdint>
#include <string>

// The byte of a dBase header that names the encoding, as Clover understands it.
namespace samovar::clover {

std::string charset_of(uint8_t code_page);
uint8_t code_page_of(const std::string& charset);

}  // namespace samovar::clover
