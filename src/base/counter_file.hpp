#pragma once

#include <functional>

#include "base/local_file.hpp"

namespace samovar {

// A file that holds one integer in eight bytes, highest first, and that several processes may share.
class CounterFile {
 public:
  // Makes it if need be.
  explicit CounterFile(const std::string& path);

  // Stores what `change` gives for the present value, which a new file lacks. No other process gets between the two,
  // and the result is on the disk when this returns.
  void update(const std::function<int64_t(std::optional<int64_t>)>& change);

  // Changes nothing.
  static std::optional<int64_t> peek(const std::string& path);

 private:
  std::string path_;
  LocalFile file_;
};

}  // namespace samovar
