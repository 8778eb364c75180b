#pragma once

#include "formats/json/table.hpp"

namespace samovar::json {

struct Reading {
  size_t memory_limit;
  bool is_all_or_nothing = false;  // A file with a fault gives no row, at the price of being held whole.
};

// A file or text holds one value, or several one after another as in JSON Lines. If they give no row at all, there is
// one row of nulls. Lines, and the elements of the table's array, are parsed in parallel and in constant memory.
std::shared_ptr<const DocumentFormat> document_format(Table table, Reading manner);

}  // namespace samovar::json
