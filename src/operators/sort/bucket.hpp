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
  // Copies the rows into one block, in their order, and returns it. Whatever reads them next then needs few pages.
  std::string_view bring_together();
};

// A bucket that the pool puts together.
using LateBucket = std::function<Bucket()>;

}  // namespace samovar::sorting
