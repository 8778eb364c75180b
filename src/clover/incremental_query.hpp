#pragma once

#include "clover/database.hpp"

namespace samovar::clover {

// A query that goes on from where its last run ended. Each #name in it stands for a key, whose value a file keeps.
class IncrementalQuery {
 public:
  // `keys` lists name="MAX(column)!first value", with FIRST, LAST, MIN or MAX. The column must be a field's name too.
  IncrementalQuery(NodeContext& node, const std::string& keys, const FilePath& file);

  Stream rows(const Link& link, Query query) const;
  // Writes the keys that these records end with, if the run succeeds.
  void keep_keys(const Stream& records) const;

 private:
  struct Key {
    std::string name, function;
    ColumnIndex column;
    FieldMetadata spelling;
    std::optional<std::string> value;
  };

  NodeContext& node_;
  std::string path_;
  std::vector<Key> keys_;
};

}  // namespace samovar::clover
