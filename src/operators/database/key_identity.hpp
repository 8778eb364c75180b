#pragma once

#include "connect/database/change.hpp"

namespace samovar {

// Tells which rows of values cannot be about the same row of a table, whatever its collation and however it converts
// what it stores. `keys` are equalities.
//
// Returns for each row the first that the database may find equal to it, or no_row if that could be any.
Selection key_identities(db::Connection& connection, const db::Target& target, const db::Conditions& keys,
                         const Batch& values);

}  // namespace samovar
