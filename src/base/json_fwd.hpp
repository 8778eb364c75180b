#pragma once

#include <nlohmann/json_fwd.hpp>

namespace samovar {

using Json = nlohmann::json;

}  // namespace samovar
