#pragma once

#include <string>

namespace samovar {

struct JndiSource {
  std::string url, user, password, driver;
};

// What Simple-JNDI's jdbc.properties in this folder says about a name. Throws if it has none.
JndiSource jndi_source(const std::string& folder, const std::string& name);

}  // namespace samovar
