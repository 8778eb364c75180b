#pragma once

#include <compare>
#include <cstdint>

namespace samovar {

using Int128 = __int128;
using UInt128 = unsigned __int128;

// An instant, in milliseconds since 1970-01-01T00:00:00Z.
struct Date {
  int64_t millis;
  auto operator<=>(const Date&) const = default;
};

// An instant, in nanoseconds since 1970-01-01T00:00:00Z. 64 bits would not reach the years 1 and 9999.
struct Timestamp {
  Int128 nanos;
  auto operator<=>(const Timestamp&) const = default;
};

template <class T>
constexpr T floor_div(T dividend, T divisor) {
  return (dividend / divisor) - (dividend % divisor < 0 ? 1 : 0);
}

constexpr int64_t nanos_per_milli = 1'000'000;
constexpr int64_t millis_per_day = 86'400'000;

constexpr Timestamp to_timestamp(Date date) { return {Int128{date.millis} * nanos_per_milli}; }
constexpr Date to_date(Timestamp time) {
  return {static_cast<int64_t>(floor_div<Int128>(time.nanos, nanos_per_milli))};
}

}  // namespace samovar
