#pragma once

#include "clover/script_host.hpp"

namespace samovar::clover {

// As script_entry. The parameter `dictionary.NAME` overrules an entry's first value.
std::shared_ptr<ScriptEntry> dictionary_entry(const NodeContext& node, std::string_view name);

// For a dict: URL. An entry that the graph does not declare holds bytes.
std::shared_ptr<ScriptEntry> file_entry(const NodeContext& node, std::string_view name);

}  // namespace samovar::clover
