#include "clover/ctl/java_random.hpp"

#include <bit>
#include <cmath>
#include <utility>

#include "base/entropy.hpp"
#include "base/error.hpp"
#include "expr/functions/text.hpp"

// The algorithms are those that the documentation of java.util.Random prescribes.
namespace samovar::clover::ctl {
namespace {

constexpr uint64_t multiplier = 0x5'DEEC'E66D;

void require_length(int64_t shortest, int64_t longest) {
  if (shortest < 0) throw invalid("the length {} is negative", shortest);
  if (longest > 0) fn::require_text_size(longest);
}

}  // namespace

JavaRandom::JavaRandom() { fill_with_entropy({reinterpret_cast<char*>(&state_), sizeof state_}); }

void JavaRandom::seed(int64_t value, bool skips_first) {
  state_ = static_cast<uint64_t>(value) ^ multiplier;
  second_gaussian_.reset();
  if (skips_first) next_int();
}

int32_t JavaRandom::next_bits(int count) {
  state_ = ((state_ * multiplier) + 11) & 0xFFFF'FFFF'FFFF;
  return static_cast<int32_t>(state_ >> (48 - count));
}

int64_t JavaRandom::next_long() {
  const uint64_t high = static_cast<uint64_t>(next_int()) << 32;
  return static_cast<int64_t>(high + static_cast<uint64_t>(next_int()));
}

double JavaRandom::next_double() {
  const int64_t high = int64_t{next_bits(26)} << 27;
  return static_cast<double>(high + next_bits(27)) * 0x1p-53;
}

double JavaRandom::next_gaussian() {
  if (second_gaussian_) return *std::exchange(second_gaussian_, std::nullopt);
  while (true) {
    const double x = (2 * next_double()) - 1, y = (2 * next_double()) - 1, square = (x * x) + (y * y);
    if (square >= 1 || square == 0) continue;
    const double factor = std::sqrt(-2 * std::log(square) / square);
    second_gaussian_ = y * factor;
    return x * factor;
  }
}

int64_t JavaRandom::between(int64_t least, int64_t most) {
  if (least > most) throw invalid("the range from {} to {} is empty", least, most);
  const uint64_t count = static_cast<uint64_t>(most) - least + 1, top = count <= INT32_MAX ? INT32_MAX : INT64_MAX;
  if (count <= INT32_MAX && std::has_single_bit(count))
    return least + static_cast<int64_t>((count * next_bits(31)) >> 31);
  while (count == 0 || count > INT64_MAX) {
    if (const int64_t any = next_long(); any >= least && any <= most) return any;
  }
  while (true) {
    const uint64_t bits = count <= INT32_MAX ? next_bits(31) : next_long() & INT64_MAX;
    if (bits - (bits % count) + count - 1 <= top) return least + static_cast<int64_t>(bits % count);
  }
}

void JavaRandom::letters(std::string& out, int64_t shortest, int64_t longest) {
  require_length(shortest, longest);
  for (int64_t left = shortest == longest ? shortest : between(shortest, longest); left > 0; --left)
    out += static_cast<char>(between('a', 'z'));
}

void JavaRandom::bytes(std::string& out, int64_t shortest, int64_t longest) {
  require_length(shortest, longest);
  const int64_t size = between(shortest, longest);
  for (int64_t i = 0, word = 0; i < size; ++i) {
    word = i % 4 == 0 ? next_int() : word >> 8;
    out += static_cast<char>(word);
  }
}

}  // namespace samovar::clover::ctl
