#pragma once

#include <string>
#include <string_view>

namespace samovar {

// Without the password of any URL in the text. With `hides_queries`, also without what follows its "?", where services
// take their keys.
std::string without_secrets(std::string_view text, bool hides_queries = false);

// Whether an option or a parameter of this name holds a secret.
bool is_secret_name(std::string_view name);

// A script or a server may echo a parameter. If its name says that it is secret, the process's messages hide it.
void note_parameter(std::string_view name, const std::string& value);
// A message without such values, and then as without_secrets.
std::string safe_message(std::string_view text, bool hides_queries);

}  // namespace samovar
