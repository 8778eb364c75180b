#pragma once

#include "data/value_settings.hpp"
#include "expr/expression.hpp"

namespace samovar {

// Converts by Kettle's rules. `format` is how the value is spelled on the side that is text: it is the mask that reads
// a string, or the one that writes it. A row that does not convert fails with a message that names the value and
// the mask. A bad mask, locale or zone throws here. A value that already has the type is returned as it is.
// Text is trimmed as `format` says before it is read, and empty text is null. See field_masks.hpp for the defaults.
Expr convert(const Expr& value, Type to, const Format& format, const ValueSettings& settings);

// The same bytes under a type that is stored alike, such as string and binary, or integer and date.
Expr reinterpreted(const Expr& value, Type to);

// Removes the white space that Kettle's trim types remove. Blank text becomes "", not null.
Expr trim(const Expr& text, Trim sides);

}  // namespace samovar
