#pragma once

#include "connect/database/dialect.hpp"
#include "engine/run_context.hpp"

namespace samovar {

struct TableSide {
  db::Settings settings;
  db::TableName table;
};

struct TableDifference {
  enum class Kind { ColumnCount, KeyNotInLeft, KeyNotInRight, OnlyLeft, OnlyRight, Value };

  Kind kind;
  std::string column;
  std::string key;          // Such as id = '3'.
  std::string left, right;  // Text is in quotes.
};

struct TableComparison {
  int64_t left_rows = 0, right_rows = 0, only_left = 0, only_right = 0, different = 0, unfit = 0;
};

// Pairs the rows of two tables by key and the other columns by position, however large they are and however their
// databases sort. `report` gets the differences in the order of the keys, a few at a time and on another thread.
TableComparison compare_tables(const RunContext& run, const TableSide& left, const TableSide& right,
                               const std::vector<std::string>& keys, const std::vector<std::string>& ignored,
                               const std::function<void(const std::vector<TableDifference>&)>& report);

}  // namespace samovar
