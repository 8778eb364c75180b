#pragma once

#include <string>
#include <string_view>

// Block ciphers with each block on its own (ECB), which is what Java means by a cipher's bare name. The functions
// append to `out`, and their errors show neither key nor data.
namespace samovar::fn {

enum class Cipher { Des, TripleDes, Aes };

void require_key_size(Cipher cipher, size_t bytes);
// Padding is that of PKCS #5.
void encrypt(std::string& out, Cipher cipher, std::string_view key, std::string_view data, bool pads);
void decrypt(std::string& out, Cipher cipher, std::string_view key, std::string_view data, bool pads);

// The size of a key that has `bits` effective bits. Throws if the cipher has none.
size_t key_size(Cipher cipher, int bits);
// A key of that size from as many random bytes.
void make_key(std::string& out, Cipher cipher, int bits, std::string_view random);

}  // namespace samovar::fn
