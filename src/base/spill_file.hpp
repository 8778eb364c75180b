#pragma once

#include "base/buffer.hpp"
#include "base/local_file.hpp"

namespace samovar {

// A temporary file without a name, so that nothing is left however the process ends. Thread-safe.
class SpillFile {
 public:
  struct Extent {
    uint64_t offset = 0;
    size_t size = 0;
  };

  explicit SpillFile(const std::string& folder);

  Extent append(std::string_view bytes);
  Buffer read(Extent extent) const;

 private:
  SpillFile(const std::string& folder, const std::string& path);

  LocalFile file_;
  std::atomic<uint64_t> end_ = 0;
};

// Sixteen random hex digits, for the name of a temporary file.
std::string unique_suffix();

}  // namespace samovar
