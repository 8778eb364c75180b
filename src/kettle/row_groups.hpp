#pragma once

#include "engine/operator.hpp"
#include "kettle/result.hpp"

namespace samovar::kettle {

// When the rows for one run of a child are complete. With none of these, all rows are one group.
struct GroupRule {
  size_t rows = 0;
  std::optional<ColumnIndex> field;  // A change of its value ends a group, unless that was null.
  std::chrono::milliseconds time{};
};

// Reads the first input, and calls `visit` with each group. None is empty.
void for_each_group(Ports& ports, const Schema& schema, const GroupRule& rule,
                    const std::function<void(const ResultRows&)>& visit);

}  // namespace samovar::kettle
