#pragma once

#include "connect/database/statement.hpp"

namespace samovar::db {

// The statement of one run, with its bound values as literals.
//
// HiveServer2's protocol has no parameters. Its driver pastes values in itself, and does not escape them all.
std::string with_hive_literals(const Statement& statement, const Batch& parameters, size_t run,
                               const Settings& settings);

}  // namespace samovar::db
