#pragma once

#include "engine/plan.hpp"
#include "expr/fields.hpp"

namespace samovar {

// Each row of `input` as `fields`, which started from the input's schema.
Stream project(Builder& builder, const Stream& input, const Fields& fields);

// 0, 1 and so on, for Fields::select.
std::vector<ColumnIndex> first_columns(size_t count);

// The same rows with every lazily converted field converted.
Stream convert_all(Builder& builder, const Stream& input);

}  // namespace samovar
