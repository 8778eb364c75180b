#pragma once

#include <deque>
#include <functional>
#include <memory>

#include "base/byte_stream.hpp"

namespace samovar {

// Where blocks are compressed. By default, on the calling thread.
struct Workers {
  // Starts some work, and returns a function that waits for it, as Ports::start does.
  std::function<std::function<void()>(std::function<void()>)> start;
  size_t count = 0;
};

// Writes a raw DEFLATE stream to `out`, which close() leaves open. Blocks are compressed side by side. The result does
// not depend on the workers, or on how the bytes were cut into writes.
class Deflater final : public ByteSink {
 public:
  struct Totals {
    uint32_t crc = 0;
    uint64_t size = 0, compressed_size = 0;
  };

  Deflater(ByteSink& out, Workers workers) : out_(out), workers_(std::move(workers)) {}

  void write(std::string_view bytes) override;
  void close() override;
  // Writes out what is held, and frees the memory.
  void flush();
  const Totals& totals() const { return totals_; }

 private:
  struct Block {
    std::shared_ptr<std::string> bytes;
    std::function<void()> wait;
  };

  void submit(bool is_last, size_t may_wait);

  ByteSink& out_;
  Workers workers_;
  std::string filling_;
  std::deque<Block> blocks_;
  Totals totals_;
};

}  // namespace samovar
