#pragma once

#include "kettle/connections.hpp"
#include "kettle/entry.hpp"

namespace samovar::kettle {

// The options of an entry that is about one table.
struct EntryTable {
  std::string connection, schema, table;

  template <class T>
  static void describe(OptionSet<T>& set) {
    set.add("connection", &EntryTable::connection).required().doc("Name of the database connection.");
    set.add("schema", &EntryTable::schema).tag("schemaname").variables().doc("Schema of the table.");
    set.add("table", &EntryTable::table).tag("tablename").variables().doc("Name of the table.");
  }

  db::TableName name() const {
    require_no_variables(schema + table);
    return {schema, table};
  }
};

}  // namespace samovar::kettle
