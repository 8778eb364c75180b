#pragma once

#include "kettle/database_step.hpp"
#include "kettle/new_field.hpp"
#include "operators/database/script.hpp"

namespace samovar::kettle {

// The options that the two steps for SQL scripts share.
struct ScriptOptions : ConnectionOptions {
  std::string updated, inserted, deleted, read;

  template <class T>
  static void describe(OptionSet<T>& set) {
    ConnectionOptions::describe(set);
    set.add("update_field", &ScriptOptions::updated).doc("New field for the number of rows updated.");
    set.add("insert_field", &ScriptOptions::inserted).doc("New field for the number of rows inserted.");
    set.add("delete_field", &ScriptOptions::deleted).doc("New field for the number of rows deleted.");
    set.add("read_field", &ScriptOptions::read).doc("New field for the number of rows selected.");
  }

  std::vector<Script::Count> counts(const ValueSettings& settings) const {
    using Counts = db::ScriptCounts;
    std::vector<Script::Count> named;
    for (const auto& [name, member] : {std::pair{updated, &Counts::updated},
                                       {inserted, &Counts::inserted},
                                       {deleted, &Counts::deleted},
                                       {read, &Counts::read}}) {
      if (!name.empty()) named.push_back({count_field(name, settings), member});
    }
    return named;
  }
};

}  // namespace samovar::kettle
