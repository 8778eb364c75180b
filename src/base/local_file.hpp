#pragma once

#include <atomic>
#include <string>

#include "base/byte_stream.hpp"

namespace samovar {

// An open file, device or pipe of this machine. Errors name it by `name`.
class LocalFile final : public ByteSource, public ByteSink {
 public:
  // `flags` are those of open(2). A call that waits for a pipe throws Cancelled once `cancelled` is set.
  LocalFile(const std::string& path, int flags, std::string name, const std::atomic<bool>* cancelled = nullptr);
  LocalFile(const LocalFile&) = delete;
  LocalFile& operator=(const LocalFile&) = delete;
  ~LocalFile() override;

  size_t read(char* out, size_t capacity) override;
  std::optional<uint64_t> stored_size() const override { return size_; }
  uint64_t stored_position() const override { return position_; }
  void write(std::string_view bytes) override;
  void close() override;

  // These two may run on several threads at once.
  void read_at(uint64_t offset, char* out, size_t size) const;
  void write_at(uint64_t offset, std::string_view bytes) const;

  int descriptor() const { return descriptor_; }

 private:
  void wait_for(short events) const;

  std::string name_;
  const std::atomic<bool>* cancelled_;
  int descriptor_ = -1;
  std::optional<uint64_t> size_;  // When it was opened. Unset for devices and pipes.
  uint64_t position_ = 0;
};

// The whole of a document or a settings file.
std::string read_small_file(const std::string& path);

}  // namespace samovar
