#pragma once

#include "clover/component.hpp"

namespace samovar::clover {

struct TextTable {
  std::string path;  // Empty: the log.
  WriteMode mode;
  std::string charset;
};

// Writes numbered records between rules of "+", "-" and "|". The first twenty decide the widths.
void write_text_table(NodeContext& node, const Records& records, TextTable table);

}  // namespace samovar::clover
