#pragma once

#include "clover/script_source.hpp"
#include "operators/read_files.hpp"

namespace samovar::clover {

// Reads the node's kinds of fixed-length record in the order that a TypeSelector in Java chooses. A row has a record's
// bytes and its port.
ReadFile read_selected_records(const NodeContext& node, const ScriptSource& selector, const std::string& charset);

}  // namespace samovar::clover
