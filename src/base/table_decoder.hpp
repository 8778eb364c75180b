#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "base/buffer.hpp"

namespace samovar {

// Turns a stateless encoding whose characters have one or two bytes into UTF-8, by a table that it fills as it goes.
class TableDecoder {
 public:
  // Gives the UTF-8 of some bytes, or nothing unless they are whole and valid whatever follows them.
  using Decode = std::function<std::optional<std::string>(std::string_view)>;

  explicit TableDecoder(Decode decode);

  // `bytes` starts with a character. Appends those that it knows, and returns how many bytes they took.
  size_t convert(std::string_view bytes, std::string& out);

 private:
  bool learn(uint32_t index);

  Decode decode_;
  bool keeps_ascii_ = true;
  std::array<uint16_t, 256> masks_{};  // By the first byte: which of two bytes are the character's.
  Buffer entries_;                     // Of uint32_t: up to three bytes, then their number and a flag. 0 if unknown.
};

}  // namespace samovar
