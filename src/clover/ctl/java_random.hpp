#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace samovar::clover::ctl {

// The numbers of java.util.Random, so that a seeded graph gives the data that it gave in Clover.
class JavaRandom {
 public:
  // Unpredictable until it is seeded.
  JavaRandom();

  // Clover 4 throws the first number away.
  void seed(int64_t value, bool skips_first = true);

  int32_t next_int() { return next_bits(32); }
  int64_t next_long();
  bool next_boolean() { return next_bits(1) != 0; }
  double next_double();
  double next_gaussian();
  // Both ends are included.
  int64_t between(int64_t least, int64_t most);
  // These append to `out`.
  void letters(std::string& out, int64_t shortest, int64_t longest);
  void bytes(std::string& out, int64_t shortest, int64_t longest);

 private:
  int32_t next_bits(int count);

  uint64_t state_ = 0;
  std::optional<double> second_gaussian_;
};

}  // namespace samovar::clover::ctl
