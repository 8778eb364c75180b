#pragma once

#include <string>
#include <string_view>

namespace samovar {

// Without the password of any URL in the text. With `hides_queries`, also without what follows its "?", where services
// take their keys.
std::string without_secrets(std::string_view text, bool hides_queries = false);

}  // namespace samovar
