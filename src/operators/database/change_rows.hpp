#pragma once

#include "operators/database/write_stage.hpp"

namespace samovar {

// What rows do to the rows of a table that their keys match. Each sees what the rows before it did.
struct RowChanges {
  enum class Action { None, Insert, Update, Delete, UpdateOrInsert };

  Action action = Action::None;
  std::optional<ColumnIndex> action_value;  // Each row's own action, as an integer.
  std::optional<ColumnIndex> table_value;   // The text that names each row's table.
  db::Conditions keys;
  std::vector<db::Assignment> inserted, updated;
  // Looks for a match before anything but an insert, and updates only if the first one differs.
  bool looks_up = true;
  bool fails_on_miss = true;
  bool compares_as_fields = false;  // Otherwise values are compared in the types of the columns.
  std::optional<Field> found_field;
};

Stream change_rows(Builder& builder, const WritingStep& step, RowChanges changes);

}  // namespace samovar
