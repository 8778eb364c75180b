#pragma once

#include "expr/fields.hpp"
#include "formats/json/parser.hpp"

// JSON as Kettle's libraries write it.
namespace samovar::json {

// In quotes. Besides what JSON demands, they escape "/", U+007F to U+009F and U+2000 to U+20FF.
void append_string(std::string& out, std::string_view text);

// Without white space, and with numbers as Java prints them: 12.50 is 12.5, and 1e3 is 1000.0.
void append_value(std::string& out, const Node& value);

// A value of a row as JSON: a number, a boolean, or a string in its field's format. Null for a null, NaN and infinity.
Expr value_text(const Operand& operand, const ValueSettings& settings);

// The positions of `keys` in the order in which a Java HashMap gives them. Of equal keys, only the last.
std::vector<size_t> hash_map_order(const std::vector<std::string>& keys);

}  // namespace samovar::json
