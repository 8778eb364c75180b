#pragma once

#include "engine/plan.hpp"
#include "expr/expression.hpp"

namespace samovar {

// Something slow that is done once for each row, such as a request to a server.
struct RowCalls {
  // A row's texts; nothing for null.
  using Texts = std::vector<std::optional<std::string>>;
  // Gives a constant column for each result. An Error fails the row.
  using Caller = std::function<std::vector<Column>(const Texts&)>;

  std::string description;
  Effects effects;
  std::vector<Expr> texts;
  std::vector<Field> results;
  // Each caller is used by one thread at a time, so it may keep a connection.
  std::function<Caller()> make_caller;
  size_t at_once = 1;
  bool goes_on_after_failure = false;  // Set if failed rows have somewhere to go.
};

// Appends the results. Rows keep their order, and are passed on promptly.
Stream call_per_row(Builder& builder, const Stream& input, RowCalls calls);

}  // namespace samovar
