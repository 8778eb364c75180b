#pragma once

#include "data/column.hpp"

namespace samovar {

// A value without any mask, locale or zone: plain digits, an instant in UTC, hex, or "null".
std::string plain_text(const Column& column, size_t row);
// The same as a JSON value.
void append_json_value(std::string& out, const Column& column, size_t row);

}  // namespace samovar
