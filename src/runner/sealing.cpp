#include "runner/sealing.hpp"

#include <fcntl.h>
#include <nettle/chacha-poly1305.h>
#include <nettle/memops.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <array>

#include "base/entropy.hpp"
#include "base/error.hpp"
#include "base/local_file.hpp"
#include "expr/functions/digests.hpp"

namespace samovar {
namespace {

constexpr size_t nonce_size = CHACHA_POLY1305_NONCE_SIZE, tag_size = CHACHA_POLY1305_DIGEST_SIZE;

const uint8_t* raw(std::string_view bytes) { return reinterpret_cast<const uint8_t*>(bytes.data()); }
uint8_t* raw(std::string& bytes, size_t start) { return reinterpret_cast<uint8_t*>(bytes.data() + start); }

chacha_poly1305_ctx cipher_for(std::string_view key, std::string_view nonce) {
  chacha_poly1305_ctx cipher{};
  chacha_poly1305_set_key(&cipher, raw(key));
  chacha_poly1305_set_nonce(&cipher, raw(nonce));
  return cipher;
}

}  // namespace

std::string sealing_key(const std::string& key_file, std::string_view given) {
  LocalFile file(key_file, O_RDWR | O_CREAT, key_file);
  fchmod(file.descriptor(), S_IRUSR | S_IWUSR);
  flock(file.descriptor(), LOCK_EX);
  std::string secret = read_small_file(key_file);
  if (secret.size() < CHACHA_POLY1305_KEY_SIZE) {
    secret.resize(CHACHA_POLY1305_KEY_SIZE);
    fill_with_entropy(secret);
    file.write(secret);
  }
  fn::Digest digest(fn::DigestKind::Sha256);
  digest.add(secret);
  digest.add(given);
  std::string key;
  digest.finish(key);
  return key;
}

std::string sealed(std::string_view bytes, const std::string& key) {
  std::string result(nonce_size + bytes.size() + tag_size, '\0');
  fill_with_entropy({result.data(), nonce_size});
  chacha_poly1305_ctx cipher = cipher_for(key, result);
  chacha_poly1305_encrypt(&cipher, bytes.size(), raw(result, nonce_size), raw(bytes));
  chacha_poly1305_digest(&cipher, tag_size, raw(result, nonce_size + bytes.size()));
  return result;
}

std::string unsealed(std::string_view bytes, const std::string& key) {
  if (bytes.size() >= nonce_size + tag_size) {
    std::string result(bytes.size() - nonce_size - tag_size, '\0');
    std::array<uint8_t, tag_size> tag{};
    chacha_poly1305_ctx cipher = cipher_for(key, bytes);
    chacha_poly1305_decrypt(&cipher, result.size(), raw(result, 0), raw(bytes.substr(nonce_size)));
    chacha_poly1305_digest(&cipher, tag.size(), tag.data());
    if (memeql_sec(tag.data(), raw(bytes.substr(bytes.size() - tag_size)), tag_size) != 0) return result;
  }
  throw invalid("the state of the unfinished run is damaged, or its key file has changed");
}

}  // namespace samovar
