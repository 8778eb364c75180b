#include "base/entropy.hpp"

#include <sys/random.h>

#include <cerrno>

#include "base/error.hpp"

namespace samovar {

void fill_with_entropy(std::span<char> bytes) {
  while (!bytes.empty()) {
    const ssize_t count = getrandom(bytes.data(), bytes.size(), 0);
    if (count < 0 && errno != EINTR) throw system_failure("read", "the system's random bytes");
    if (count > 0) bytes = bytes.subspan(count);
  }
}

}  // namespace samovar
