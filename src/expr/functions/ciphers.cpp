#include "expr/functions/ciphers.hpp"

#include <nettle/aes.h>
#include <nettle/des.h>
#include <nettle/nettle-meta.h>

#include "base/error.hpp"

namespace samovar::fn {
namespace {

size_t block_size(Cipher cipher) { return cipher == Cipher::Aes ? AES_BLOCK_SIZE : DES_BLOCK_SIZE; }

// In place, on `out` from `start` on.
void run(std::string& out, size_t start, Cipher cipher, std::string_view key, bool encrypts) {
  require_key_size(cipher, key.size());
  const size_t size = out.size() - start;
  if (size % block_size(cipher) != 0)
    throw invalid("the data are no whole number of blocks of {} bytes", block_size(cipher));
  auto* data = reinterpret_cast<uint8_t*>(out.data() + start);
  const auto* key_bytes = reinterpret_cast<const uint8_t*>(key.data());
  if (cipher == Cipher::Des) {
    des_ctx state;
    des_set_key(&state, key_bytes);
    (encrypts ? des_encrypt : des_decrypt)(&state, size, data, data);
  } else if (cipher == Cipher::TripleDes) {
    des3_ctx state;
    des3_set_key(&state, key_bytes);
    (encrypts ? des3_encrypt : des3_decrypt)(&state, size, data, data);
  } else {
    const nettle_cipher& aes = key.size() == 16 ? nettle_aes128 : key.size() == 24 ? nettle_aes192 : nettle_aes256;
    aes256_ctx state;
    (encrypts ? aes.set_encrypt_key : aes.set_decrypt_key)(&state, key_bytes);
    (encrypts ? aes.encrypt : aes.decrypt)(&state, size, data, data);
  }
}

}  // namespace

void require_key_size(Cipher cipher, size_t bytes) {
  const bool is_aes = cipher == Cipher::Aes, is_des = cipher == Cipher::Des;
  if (is_aes ? bytes == 16 || bytes == 24 || bytes == 32 : bytes == (is_des ? 8 : 24)) return;
  throw invalid("the key has {} bytes, and must have {}", bytes, is_aes ? "16, 24 or 32" : is_des ? "8" : "24");
}

void encrypt(std::string& out, Cipher cipher, std::string_view key, std::string_view data, bool pads) {
  const size_t start = out.size(), padding = block_size(cipher) - (data.size() % block_size(cipher));
  out += data;
  if (pads) out.append(padding, static_cast<char>(padding));
  run(out, start, cipher, key, true);
}

void decrypt(std::string& out, Cipher cipher, std::string_view key, std::string_view data, bool pads) {
  const size_t start = out.size();
  out += data;
  run(out, start, cipher, key, false);
  if (!pads || data.empty()) return;
  const auto padding = static_cast<uint8_t>(out.back());
  if (padding == 0 || padding > block_size(cipher) ||
      out.find_first_not_of(out.back(), out.size() - padding) != std::string::npos) {
    throw invalid("the key is not the one that the data were encrypted with");
  }
  out.resize(out.size() - padding);
}

size_t key_size(Cipher cipher, int bits) {
  if (cipher == Cipher::Des && bits == 56) return 8;
  if (cipher == Cipher::TripleDes && (bits == 112 || bits == 168)) return 24;
  if (cipher == Cipher::Aes && (bits == 128 || bits == 192 || bits == 256)) return bits / 8;
  throw invalid("a key cannot have {} bits: DES has 56, DESede 112 or 168, and AES 128, 192 or 256", bits);
}

void make_key(std::string& out, Cipher cipher, int bits, std::string_view random) {
  std::string key(random);
  if (cipher == Cipher::TripleDes && bits == 112) key.replace(16, 8, random.substr(0, 8));
  auto* bytes = reinterpret_cast<uint8_t*>(key.data());
  if (cipher != Cipher::Aes) des_fix_parity(key.size(), bytes, bytes);
  out += key;
}

}  // namespace samovar::fn
