#pragma once

#include <string_view>

namespace samovar::kettle {

// The text of a .js file of this folder, by its path without the extension. The build embeds them.
std::string_view module_source(std::string_view name);

}  // namespace samovar::kettle
