#include "base/byte_stream.hpp"

#include <algorithm>

#include "base/error.hpp"

namespace samovar {

std::string ByteSource::read_all(size_t limit) {
  const auto refuse_past_limit = [limit](uint64_t size) {
    if (size > limit) throw invalid("the file is larger than the limit of {} MiB", limit >> 20);
  };
  refuse_past_limit(stored_size().value_or(0));
  std::string bytes(stored_size().value_or(0) + 4096, '\0');
  size_t used = 0;
  while (const size_t count = read(bytes.data() + used, bytes.size() - used)) {
    refuse_past_limit(used += count);
    if (used == bytes.size()) bytes.resize(std::min(2 * used, limit + 1));
  }
  bytes.resize(used);
  return bytes;
}

}  // namespace samovar
