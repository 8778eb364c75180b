#pragma once

#include <map>

#include "connect/database/change.hpp"

namespace samovar {

// What a step keeps for each table that its rows name. `State` is made from a Target, which outlives it.
template <class State>
class TablesByName {
 public:
  // Calls `work(state, rows)` for the rows of each table. Those of a table that does not exist are refused.
  template <class Make, class Work>
  void for_each(db::Connection& connection, const std::string& schema, const Schema& fields, const Batch& values,
                ColumnIndex name_value, db::Refusals& refusals, const Make& make, const Work& work) {
    const ColumnView<Text> names = values.columns[name_value].view<Text>();
    std::vector<std::pair<std::string_view, Selection>> groups;
    std::map<std::string_view, size_t> places;
    for (size_t row = 0; row < values.rows; ++row) {
      const std::string_view name = names[row].view();
      const auto [place, is_new] = places.try_emplace(name, groups.size());
      if (is_new) groups.emplace_back(name, Selection());
      groups[place->second].second.push_back(row);
    }
    for (const auto& [name, rows] : groups) {
      if (refusals.end_work()) return;
      if (!tables_.contains(name) && tables_.size() == most_tables) tables_.clear();
      Entry& entry = tables_[std::string(name)];
      try {
        if (!entry.state) {
          entry.target.emplace(connection, db::TableName{schema, std::string(name)}, fields);
          entry.state.emplace(make(*entry.target));
        }
      } catch (const Error& error) {
        if (error.kind != ErrorKind::Invalid) throw;
        for (const RowIndex row : rows) refusals.errors.add(row, error.message);
        continue;
      }
      work(*entry.state, rows);
    }
  }

 private:
  static constexpr size_t most_tables = 10'000;
  struct Entry {
    std::optional<db::Target> target;
    std::optional<State> state;
  };
  std::map<std::string, Entry, std::less<>> tables_;
};

}  // namespace samovar
