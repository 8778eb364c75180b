#pragma once

#include "connect/database/queries.hpp"
#include "kettle/document_run.hpp"

// The database connections of a job or a transformation, by name. One that nothing asks for is never looked at.
namespace samovar::kettle {

// From the repository's .kdb file, else shared.xml, else the document. Throws if there is none, if a variable in it is
// not set, or if nothing can reach its database. Opens nothing.
db::Settings connection_settings(const DocumentRun& run, std::string_view name, const Variables& variables);

bool defines_connection(const DocumentRun& run, std::string_view name, const Variables& variables);

// The same for a step that only writes SQL: how the connection spells names and types.
db::Settings connection_manners(const DocumentRun& run, std::string_view name, const Variables& variables);

// A connection of the caller's own, on which each statement commits. See connect/database/queries.hpp for what to do
// with it. Stopping the run interrupts it.
std::shared_ptr<db::Connection> connect(const DocumentRun& run, std::string_view name);

// Throws for a ${NAME} that is left in SQL, unless it is in a string or a comment.
void require_variables_set(std::string_view sql, const db::Settings& settings, bool were_replaced);

// A file of SQL, in the run's encoding.
std::string read_script(const FileSystem& files, const std::string& name, const ValueSettings& settings);

}  // namespace samovar::kettle
