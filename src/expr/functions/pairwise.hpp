#pragma once

#include <algorithm>

#include "base/vectorised.hpp"
#include "data/bulk_builder.hpp"

namespace samovar::fn {

// Sets each row of `out` to `function(a[row], b[row])`, nulls too, in vectors. `function` has no branches.
template <class Result, class T, class Function>
void set_pairwise(BulkBuilder<Result>& out, size_t rows, const ColumnView<T>& a, const ColumnView<T>& b,
                  Function function) {
  vectorised([=, results = out.values()]() SAMOVAR_INLINE {
    const T *left = a.values, *right = b.values;
    if (b.value_mask == 0) {
      const T y = *right;
      const size_t distinct = a.value_mask == 0 ? std::min<size_t>(rows, 1) : rows;
      for (size_t row = 0; row < distinct; ++row) results[row] = function(left[row], y);
      for (size_t row = distinct; row < rows; ++row) results[row] = results[0];
    } else if (a.value_mask == 0) {
      const T x = *left;
      for (size_t row = 0; row < rows; ++row) results[row] = function(x, right[row]);
    } else {
      for (size_t row = 0; row < rows; ++row) results[row] = function(left[row], right[row]);
    }
  });
}

}  // namespace samovar::fn
