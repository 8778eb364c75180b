#pragma once

#include "engine/operator.hpp"
#include "operators/sort/bucket.hpp"

namespace samovar::sorting {

// Deals rows that are in memory into buckets of about `bucket_rows`, in order, by bounds picked from a sample.
// The buckets keep `blocks` and `also_kept` alive.
std::vector<LateBucket> distribute(std::vector<PackedRows> blocks, size_t bucket_rows, Ports& ports, Owner also_kept);

}  // namespace samovar::sorting
