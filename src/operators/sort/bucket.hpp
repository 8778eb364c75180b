#pragma once

#include <functional>

#include "data/row_packer.hpp"

namespace samovar::sorting {

// A few thousand packed rows that are neighbours in the sorted order. They are sorted and then read while they are in
// the cache. Rows with equal keys are in their input order.
struct Bucket {
  std::vector<const char*> rows;
  Owner owner;

  // Stable.
  void sort();
};

// A bucket that the pool puts together.
using LateBucket = std::function<Bucket()>;

}  // namespace samovar::sorting
