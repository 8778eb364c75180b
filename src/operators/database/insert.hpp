#pragma once

#include "operators/database/write_stage.hpp"

namespace samovar {

struct Insertion {
  std::vector<db::Assignment> assignments;
  std::optional<ColumnIndex> table_value;  // The text that names each row's table.
  bool refills = false;                    // The rows replace all that the table has.
  bool ignores_errors = false;             // Rows that the database refuses go on as if they were stored.
  bool is_by_position = false;             // The values fill the table's columns in order, whatever their names.
  db::Duplicates duplicates = db::Duplicates::Refuse;
  std::optional<Field> key_field;  // For the keys that the database generates.

  // What a vendor's loader does.
  bool needs_rows_to_refill = false;  // Without any, the old ones stay.
  bool needs_empty_table = false;
  uint64_t most_ignored = UINT64_MAX;  // One more ends the run.
  std::string bad_file;                // Gets the values of the ignored rows, in quotes and between commas.
};

Stream insert_rows(Builder& builder, const WritingStep& step, Insertion insertion);

}  // namespace samovar
