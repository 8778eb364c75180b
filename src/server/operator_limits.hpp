#pragma once

#include "server/workspace.hpp"

// Documents put parameters into shell commands, SQL and paths as they are. So those who may start a document, but not
// change it, may give only values that stay values there.
namespace samovar::server {

// Refuses a value with a character that a shell, SQL or a variable gives a meaning, or that names a path outside.
void require_plain_value(const std::string& name, const std::string& value, const Workspace& workspace);
// Also refuses a parameter that the document does not declare, or runs as a command.
void require_plain_parameters(const Json& parameters, const XmlElement& root, const Workspace& workspace);

}  // namespace samovar::server
