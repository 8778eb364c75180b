#pragma once

#include "connect/database/change.hpp"

namespace samovar {

// SELECT columns FROM the target WHERE conditions, for a row of values.
struct Search {
  db::Conditions conditions;
  std::vector<std::string> columns;
  std::string order_by;  // SQL.
  size_t most = 0;       // If not 0, no more matches than this are needed.
};

struct MatchRange {
  RowIndex first = 0, count = 0;
};

struct Matches {
  Batch rows;
  std::vector<MatchRange> spans;  // For each row of values, its matches among them.
};

// Gives what one query for each row would, with as few queries as it can. The target must outlive it.
class Finder {
 public:
  Finder(const db::Target& target, Search search);

  const Search& search() const { return search_; }
  // Whether all conditions with a value can be tested by comparing key_bytes.
  bool is_exact() const;

  Matches find(db::Connection& connection, const Batch& values, db::Refusals& refusals);
  // Reads up to `limit` rows, whatever the conditions with a value say; the columns of those follow the search's own.
  // Returns whether that was all, they could all be read, and `take` always returned true.
  bool read_all(db::Connection& connection, uint64_t limit, const std::function<bool(Batch)>& take) const;

 private:
  enum class Way { JoinArrays, EachOfArrays, AnyOfKeys, Unions, EachRow };

  db::Columns result_columns(bool with_keys) const;
  std::string select(bool with_keys) const;
  std::string ending(size_t limit) const;
  Way way_for_each() const;
  // Nothing if there were too many matches for this way.
  std::optional<Matches> by_arrays(db::Connection& connection, const Batch& values) const;
  std::optional<Matches> by_any_key(db::Connection& connection, const Batch& values) const;
  Matches by_unions(db::Connection& connection, const Batch& values) const;
  Matches by_each_row(db::Connection& connection, const Batch& values, db::Refusals& refusals) const;

  const db::Target& target_;
  Search search_;
  Way way_ = Way::EachRow;
};

// Orders rows by their owners, which are numbers below `owner_count` or no_row, and returns the span of each owner.
// `order` gets the rows in that order.
std::vector<MatchRange> group_by_owner(const Selection& owners, size_t owner_count, Selection& order);

}  // namespace samovar
