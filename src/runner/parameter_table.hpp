#pragma once

#include "document/variables.hpp"
#include "engine/run_context.hpp"

namespace samovar {

// The rows of a CSV file whose header names parameters. The header is the first line that has one of the `declared`
// names, in any case and between any of the usual separators; failing that, the first line. Empty rows are skipped.
std::vector<NamedValues> read_parameter_table(const std::string& path, const std::vector<std::string>& declared,
                                              const Resources& resources);

}  // namespace samovar
