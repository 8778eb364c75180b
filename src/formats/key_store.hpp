#pragma once

#include <string>

namespace samovar {

// The trusted certificates of a Java key store (JKS), as PEM. They need no password. PEM is returned as it is.
std::string certificates_as_pem(std::string_view bytes);

}  // namespace samovar
