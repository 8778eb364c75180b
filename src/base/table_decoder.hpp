#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

namespace samovar {

// Turns a stateless encoding whose characters have one or two bytes into UTF-8, by a table that it fills as it goes.
// Thread-safe.
class TableDecoder {
 public:
  // Gives the UTF-8 of some bytes, or nothing unless they are whole and valid whatever follows them.
  using Decode = std::function<std::optional<std::string>(std::string_view)>;

  explicit TableDecoder(Decode decode);

  // `bytes` starts with a character. Appends those that it knows, and returns how many bytes they took.
  size_t convert(std::string_view bytes, std::string& out);

 private:
  // Returns the entry.
  uint32_t learn(uint32_t index);

  std::mutex mutex_;  // For decode_.
  Decode decode_;
  bool keeps_ascii_ = true;
  std::array<uint16_t, 256> masks_{};           // By the first byte: which of two bytes are the character's.
  std::vector<std::atomic<uint32_t>> entries_;  // Up to three bytes, then their number and a flag. 0 if unknown.
};

}  // namespace samovar
