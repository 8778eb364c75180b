#pragma once

#include "operators/database/write_stage.hpp"

namespace samovar {

// A table whose rows have a technical key beside their natural one.
struct Dimension {
  enum class KeySource { TableMaximum, Sequence, Generated };

  // A slowly changing dimension keeps versions of each member.
  struct History {
    enum class Kind { NewVersion, InPlace, AllVersions };
    struct Attribute {
      db::Assignment assignment;
      Kind kind;
    };

    std::string version_column, from_column, to_column;
    std::vector<Attribute> attributes;
    // Dates among the values: the row's own, the start of a first and of a later version, and the end of the one
    // before.
    ColumnIndex date = 0, first_start = 0, later_start = 0, end = 0;
    Date latest{};  // The end of a current version.
    bool null_start_is_open = false;
    std::vector<std::string> update_time_columns, last_version_columns;
    int64_t unknown_key = 0;  // Of a row that it adds for what is not in the dimension.
  };

  db::Conditions keys;  // Equalities.
  std::string key_column;
  KeySource key_source = KeySource::TableMaximum;
  db::TableName sequence;
  std::vector<std::string> insert_time_columns;
  std::optional<History> history;
};

// Adds each row's technical key, after adding or changing its member where needed.
Stream maintain_dimension(Builder& builder, WritingStep step, Dimension dimension, const Field& key_field);

}  // namespace samovar
