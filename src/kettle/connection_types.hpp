#pragma once

#include "connect/database/settings.hpp"

// What Kettle knows of each type of connection.
namespace samovar::kettle {

// By a type's id, or by its name in Spoon. Generic for one that is not known.
db::Product product_of(std::string_view type);

// What a connection holds beside its address.
struct UrlParts {
  std::string access, server_name, warehouse;
  bool has_integrated_security = false;
};

// Sets the JDBC driver and URL from the address, and moves the properties into the URL where Kettle has them there.
// Throws for a type that has no driver.
void set_jdbc_url(db::Settings& settings, std::string_view type, const UrlParts& parts);

}  // namespace samovar::kettle
