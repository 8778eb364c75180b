#pragma once

#include "clover/metadata.hpp"

namespace samovar::clover {

// The parts of a list of key fields, which are separated by ";", ":" or "|". ":=" separates nothing.
std::vector<std::string> key_parts(std::string_view list);

// How a field compares: by UTF-16 unit, or in 4.0 by its locale if it has one. `locale` overrules that.
Ordering ordering_of(const FieldMetadata& field, const std::string& locale = {}, int strength = 2);

}  // namespace samovar::clover
