#pragma once

#include "expr/expression.hpp"
#include "operators/database/cached_finder.hpp"

namespace samovar {

// Tells which rows an update would leave as they are, from one reading of the whole table. Most rows of a nightly full
// load are such, and asking for each costs far more. Every other row is still looked up just before it is written.
//
// The search's keys must be exact, and a row may change only the table's rows with its own key.
class UnchangedRows {
 public:
  // `differs` is on the target's values, followed by the search's columns.
  UnchangedRows(const db::Target& target, const Search& search, Expr differs, MemoryBudget& memory);

  // A flag for each row. The others count as written from then on. None is set until so many lookups have found nothing
  // to change that reading the table is likely to pay.
  std::vector<bool> find(db::Connection& connection, const Batch& values, uint64_t needless_lookups);

 private:
  enum class State { Waiting, Loaded, TooLarge };

  void load_if_cheaper(db::Connection& connection, uint64_t needless_lookups);

  const db::Target& target_;
  Expr differs_;
  CachedFinder table_;
  State state_ = State::Waiting;
  std::vector<bool> is_written_;  // By the number of the key.
};

}  // namespace samovar
