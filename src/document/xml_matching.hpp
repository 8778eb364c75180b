#pragma once

#include <optional>

#include "document/xml.hpp"

namespace samovar {

// For each child of `wanted`, the position of the child of `old` that it was made from, if any. The positions rise.
std::vector<std::optional<size_t>> match_children(const XmlElement& old, const XmlElement& wanted);

}  // namespace samovar
