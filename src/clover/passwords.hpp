#pragma once

#include "clover/globals.hpp"

namespace samovar::clover {

// The parameter that holds what runGraph's -pass gives.
constexpr std::string_view master_password_name = "SAMOVAR_CLOVER_PASSWORD";

// A connection's `password`, decrypted if it has `passwordEncrypted`.
std::string password_of(const Graph& graph, const Declaration& connection);

}  // namespace samovar::clover
