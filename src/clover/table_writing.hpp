#pragma once

#include "clover/database.hpp"

namespace samovar::clover {

// Which fields go to which columns. Without any of these, each field goes to the column of its name.
struct ColumnOptions {
  std::string map, fields, columns;

  template <class T>
  static void describe(OptionSet<T>& set) {
    set.add("fieldMap", &ColumnOptions::map).doc("Pairs of $field:=column, between semicolons.");
    set.add("cloverFields", &ColumnOptions::fields).doc("Instead: the fields, in order.");
    set.add("dbFields", &ColumnOptions::columns).doc("And their columns.");
  }

  // The fields that are chosen, or else all.
  std::vector<std::string> field_names(const Metadata& metadata) const;
  // Adds the fields of input port 0 to the values.
  std::vector<db::Assignment> assignments(const NodeContext& node, Values& values) const;
};

// From "table" or "schema.table".
db::TableName table_name(const std::string& text, db::Product product);

}  // namespace samovar::clover
