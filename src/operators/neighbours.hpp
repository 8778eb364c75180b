#pragma once

#include "engine/plan.hpp"
#include "expr/keys.hpp"

// What a row can know of the rows around it in its run of equal keys. With an empty key the whole stream is one run.
namespace samovar {

struct Neighbour {
  std::string name;  // Of the new field.
  ColumnIndex column;
  int64_t distance;  // Positive for a later row.
};

// Adds a field for each, which is null where the run has no such row. Throws for a distance past the limit.
Stream append_neighbours(Builder& builder, const Stream& input, const Key& key, const std::vector<Neighbour>& wanted);

// Adds a Boolean that tells whether the row is the last of its run.
Stream append_run_end(Builder& builder, const Stream& input, const Key& key, const std::string& name);

}  // namespace samovar
