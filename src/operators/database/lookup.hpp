#pragma once

#include "operators/database/cached_finder.hpp"
#include "operators/database/chunk_stage.hpp"

namespace samovar {

struct TableLookup {
  enum class Miss { Keep, Drop, Fail };

  db::TableName table;
  Search search;  // Its values have the types of their columns.
  std::vector<Bound> bounds;
  // Reads the table once and compares in memory, exactly, where it fits. With only equalities, the last match wins.
  bool loads_all = false;
  bool fails_on_several = false;
  Miss miss = Miss::Keep;
  std::string miss_code;  // For the error hop.
};

// The columns of a table, while a step is bound. Throws FieldsUnknown unless binding may connect.
db::Table describe_table(const Link& link, const db::TableName& name);

// Adds the search's columns from the first row that matches, and then whether there is one.
Stream look_up_in_table(Builder& builder, const DatabaseStep& step, const db::Table& table, TableLookup lookup);

}  // namespace samovar
