#pragma once

#include "server/api/routes.hpp"

namespace samovar::server {

// The paths under /kettle/. docs/carte.md lists them.
Response respond_as_carte(Call call);

}  // namespace samovar::server
