#pragma once

#include "base/memory_budget.hpp"
#include "data/key_table.hpp"
#include "data/row_layout.hpp"
#include "operators/database/finder.hpp"

namespace samovar {

// A condition that is tested in memory. The value has the column's type. Not Equal, Like or Between.
struct Bound {
  db::Condition condition;
  bool null_passes = false;  // A null in the column.
};

// Finds one row for each row of values. It asks the database once for each key, and reads the whole table instead when
// that has become the cheaper way.
class CachedFinder {
 public:
  struct Found {
    Batch rows;                   // Nulls where there is none.
    std::vector<uint8_t> counts;  // 2 stands for several.
    Selection keys;               // Once all is loaded, a number for each key that the table has, and else no_row.
  };

  CachedFinder(const db::Target& target, Search search, std::vector<Bound> bounds, MemoryBudget& memory);

  // From now on, keys are compared in memory. False if the table does not fit, or has more than `limit` rows.
  bool load_all(db::Connection& connection, uint64_t limit = 0);
  // Of several matches it takes the first, or the last.
  Found find(db::Connection& connection, const Batch& values, bool takes_last, db::Refusals& refusals);
  void forget();

  bool may_load_all = true;
  uint64_t rows_read = 0;

 private:
  // The least and the greatest value of a bound's column in some consecutive rows.
  struct Extremes {
    std::string_view least, greatest;
    bool has_null = false;
  };
  static constexpr size_t block_rows = 64;

  bool store(const Batch& rows);
  void load_if_cheaper(db::Connection& connection, const Column& keys, size_t rows);
  Selection fetch(db::Connection& connection, const Batch& values, const Column& keys, db::Refusals& refusals);
  void sum_up_blocks();
  // The first row of the span that is within the bounds, which are this row's of `limits`.
  RowIndex first_within(MatchRange span, const std::vector<ColumnView<Text>>& limits, size_t row) const;

  const db::Target& target_;
  size_t width_;
  std::vector<Bound> bounds_;
  Finder finder_;
  RowLayout layout_;
  Reservation memory_;

  KeyTable keys_;
  std::vector<MatchRange> spans_;  // By key.
  std::vector<const char*> rows_;
  std::shared_ptr<std::vector<Buffer>> buffers_;
  std::vector<std::vector<Text>> bound_bytes_;  // By bound and row. Empty for null.
  std::vector<Column> bound_owners_;
  std::vector<std::vector<Extremes>> blocks_;  // By bound.
  size_t bytes_ = 0;
  uint64_t keys_asked_ = 0, table_rows_;
  bool has_all_ = false, is_full_ = false;
};

}  // namespace samovar
