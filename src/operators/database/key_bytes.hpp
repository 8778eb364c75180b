#pragma once

#include "connect/database/conditions.hpp"
#include "expr/fields.hpp"

// Comparing in memory what a database would compare.
namespace samovar {

// For each row, bytes that order as the values of these columns do. An empty text is not null here.
Column key_bytes(const std::vector<Column>& columns, size_t rows);
// The values of the conditions, as the database gets them.
std::vector<Column> bound_values(const db::Target& target, const db::Conditions& conditions, const Batch& values);
// Whether one of a row's values is a null that can match nothing.
bool matches_nothing(const db::Conditions& conditions, const std::vector<Column>& bound, size_t row);

// Both in the type of the first, as Kettle compares them, except that an integer does not round a number.
std::pair<Expr, Expr> comparable(const Fields& fields, ColumnIndex first, ColumnIndex second);

}  // namespace samovar
