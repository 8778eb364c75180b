#pragma once

// Private to Decimal's source files.

#include <gmp.h>

#include "data/decimal.hpp"
#include "data/digits.hpp"

namespace samovar {

inline constexpr auto wide_powers_of_ten = make_powers_of_ten<Int128, 39>();

constexpr UInt128 magnitude_of(Int128 value) { return value < 0 ? -static_cast<UInt128>(value) : value; }

// Owns a GMP integer.
struct Decimal::Large {
  Large() { mpz_init(value); }
  Large(Large&& other) noexcept : Large() { mpz_swap(value, other.value); }
  ~Large() { mpz_clear(value); }

  mpz_t value;
};

}  // namespace samovar
