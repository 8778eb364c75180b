#pragma once

#include "data/column.hpp"
#include "expr/regex/translation.hpp"

// Shortcuts for functions of text, without a branch for each value. Those that give nothing decline the batch.
namespace samovar::fn {

Column concatenate_in_bulk(std::span<const Column> arguments, size_t rows);

// These take ASCII.
std::optional<Column> upper_case_in_bulk(std::span<const Column> arguments, size_t rows);
std::optional<Column> lower_case_in_bulk(std::span<const Column> arguments, size_t rows);
// Cuts each value to `length`, or pads it with blanks.
std::optional<Column> fit_in_bulk(const Column& text, size_t rows, size_t length, bool pads_nulls);
// The text, and constant bounds in order, as integers or numbers. The text must be ASCII up to the second.
std::optional<Column> slice_in_bulk(std::span<const Column> arguments, size_t rows);

// Puts `replacement`, which is one byte or none, in place of each match.
std::optional<Column> replace_in_bulk(const Column& text, size_t rows, const regex::ByteClass& matches,
                                      std::string_view replacement);

}  // namespace samovar::fn
