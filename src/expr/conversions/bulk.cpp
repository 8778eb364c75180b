#include "expr/conversions/bulk.hpp"

#include <numeric>

namespace samovar::conversions {

Selection RowsLeft::finish(size_t first, size_t end) {
  rows_.resize(rows_.size() + (end - first));
  std::iota(rows_.end() - static_cast<ptrdiff_t>(end - first), rows_.end(), first);
  return std::move(rows_);
}

bool suits_bulk([[maybe_unused]] const Column& column) {
#ifdef __x86_64__
  return !column.is_constant() && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
         __builtin_cpu_supports("bmi2");
#else
  return false;
#endif
}

}  // namespace samovar::conversions
