#pragma once

#include "engine/plan.hpp"

// Sources of rows that are known before the run.
namespace samovar {

Stream fixed_rows(Builder& builder, Schema schema, Batch rows);

// `count` rows of the constants in `row`. With `after`, they wait for that stream's first row or its end.
Stream repeated_row(Builder& builder, Schema schema, std::vector<Column> row, uint64_t count,
                    const std::optional<Stream>& after = {});

struct Ticks {
  std::chrono::milliseconds interval;
  std::optional<ColumnIndex> time, previous_time;  // Date columns for when this row and the one before were made.
};

// The constants in `row`, again and again until the run is stopped.
Stream endless_row(Builder& builder, Schema schema, std::vector<Column> row, const Ticks& ticks);

}  // namespace samovar
