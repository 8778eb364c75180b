#pragma once

// The parts of convert().

#include "expr/convert.hpp"

namespace samovar::conversions {

// To and from a numeric or temporal type or Boolean.
Expr read_text(const Expr& text, Type to, const Format& format, const ValueSettings& settings);
Expr write_text(const Expr& value, const Format& format, const ValueSettings& settings);

Expr decode_binary(const Expr& bytes, const std::string& charset, bool empty_is_null);
Expr encode_binary(const Expr& text, const std::string& charset);

// "to_integer", as `explain` shows it.
inline std::string name_for(Type to) { return "to_" + std::string(type_name(to)); }

}  // namespace samovar::conversions
