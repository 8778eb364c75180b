#pragma once

#include "clover/script_host.hpp"

namespace samovar::clover {

// As script_entry. The parameter `dictionary.NAME` overrules an entry's first value.
std::shared_ptr<ScriptEntry> dictionary_entry(const NodeContext& node, std::string_view name);

}  // namespace samovar::clover
