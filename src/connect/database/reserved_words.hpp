#pragma once

#include "connect/database/settings.hpp"

namespace samovar::db {

// Whether a name needs quotes, in any letter case.
bool is_reserved(Product product, std::string_view name);

}  // namespace samovar::db
