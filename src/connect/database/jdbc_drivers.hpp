#pragma once

#include <functional>

#include "connect/database/settings.hpp"

// Which JDBC driver serves a URL, and when one is used. Nothing here starts a JVM.
namespace samovar::db {

// Generic for a URL that is not known.
Product product_of_url(std::string_view url);

// Adds the run's settings for Java, and moves a connection that a native driver could serve to JDBC if SAMOVAR_JDBC
// says so, or if it leads to SQL Server and that driver's jar is there. `variable` gives "" for one that is unset.
void choose_transport(Settings& settings, const std::function<std::string(std::string_view)>& variable);

// The class of the driver, or "" if any jar may offer one. Throws if Java or the jar is missing.
std::string require_driver(const Settings& settings);

}  // namespace samovar::db
