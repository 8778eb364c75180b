#pragma once

#include "base/byte_stream.hpp"

namespace samovar {

// Bytes in memory, which must outlive it.
class TextSource final : public ByteSource {
 public:
  explicit TextSource(std::string_view bytes) : bytes_(bytes) {}

  size_t read(char* out, size_t capacity) override {
    const size_t count = bytes_.copy(out, capacity, position_);
    position_ += count;
    return count;
  }
  std::optional<uint64_t> stored_size() const override { return bytes_.size(); }
  uint64_t stored_position() const override { return position_; }

 private:
  std::string_view bytes_;
  size_t position_ = 0;
};

}  // namespace samovar
