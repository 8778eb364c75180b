#pragma once

#include "expr/expression.hpp"

// A new value for each row, from the system's secure source.
namespace samovar::fn {

// Binary.
Expr random_bytes(size_t count);
// Any 64-bit integer.
Expr random_integer();
// At least 0 and below 1.
Expr random_number();
// Version 4 is wholly random. Version 1 holds the time, and a random number in place of the machine's address.
Expr random_uuid(int version);

}  // namespace samovar::fn
