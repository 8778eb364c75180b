#pragma once

#include "document/options.hpp"
#include "expr/functions/ciphers.hpp"

namespace samovar::kettle {

// In the order of the enum.
inline Choices<fn::Cipher> cipher_names() {
  return {{"DES", fn::Cipher::Des}, {"DESede", fn::Cipher::TripleDes}, {"AES", fn::Cipher::Aes}};
}

inline std::string_view cipher_name(fn::Cipher cipher) { return cipher_names()[static_cast<size_t>(cipher)].first; }

}  // namespace samovar::kettle
