#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace samovar {

// Streams are used by one thread at a time, and throw Error.
class ByteSource {
 public:
  virtual ~ByteSource() = default;

  // Waits for at least one byte, but not for more than are at hand. 0 means the end.
  virtual size_t read(char* out, size_t capacity) = 0;
  // For progress: the size of the stored file if known, and how much of it was read. A decoder asks its source.
  virtual std::optional<uint64_t> stored_size() const = 0;
  virtual uint64_t stored_position() const = 0;

  // Throws once there are more than `limit` bytes.
  std::string read_all(size_t limit);
};

class ByteSink {
 public:
  virtual ~ByteSink() = default;

  virtual void write(std::string_view bytes) = 0;
  // Completes the stream. One that is destroyed without this call is incomplete.
  virtual void close() = 0;
};

// Unwinds a thread whose run has ended elsewhere. Not an Error: the cause is already known.
struct Cancelled {};

}  // namespace samovar
