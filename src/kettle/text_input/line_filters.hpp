#pragma once

#include "document/options.hpp"
#include "document/variables.hpp"
#include "formats/delimited/line_selection.hpp"

namespace samovar::kettle {

struct LineFilter {
  std::string text;
  int position = -1;
  bool ends_file = false, is_positive = false;
  static void describe(OptionSet<LineFilter>& set);
};

// A line is kept unless a filter matches it, and if there are positive filters, only if one of those does. Unset
// where that is every line.
std::function<delimited::LineRules::Verdict(std::string_view)> line_filter(std::vector<LineFilter> filters,
                                                                           const Variables& variables);

}  // namespace samovar::kettle
