#pragma once

#include <vector>

#include "connect/database/dialect.hpp"

// What a database holds. Throws for a product whose catalogue is not known.
namespace samovar::db {

class Connection;

enum class ObjectKind { Catalogue, Schema, Table, View, Procedure, Synonym };

// In the order of their schemas and names. An empty `schema` means all but the system's, or on MySQL the current one.
std::vector<TableName> list_objects(Connection& connection, ObjectKind kind, const std::string& schema);

std::vector<std::string> primary_key_of(Connection& connection, const TableName& table);

}  // namespace samovar::db
