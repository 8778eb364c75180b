#pragma once

#include "engine/plan.hpp"
#include "expr/keys.hpp"

namespace samovar {

struct Deduplicated {
  Stream firsts, repeats;
};

// Splits each run of rows with equal keys into its first row and the others. With `count`, the first row gets the
// length of its run in that field.
Deduplicated unique_adjacent(Builder& builder, const Stream& input, const Key& key,
                             const std::optional<Field>& count = {});

// The same for equal keys anywhere in the stream. Both outputs keep the input's order.
Deduplicated unique_all(Builder& builder, const Stream& input, const Key& key);

// Adds a field that counts the runs of rows with equal keys.
Stream append_run_number(Builder& builder, const Stream& input, const Key& key);
// Adds a field that counts the rows of each run from 0.
Stream append_run_position(Builder& builder, const Stream& input, const Key& key);

}  // namespace samovar
