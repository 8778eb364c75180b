#include "expr/conversions/bulk.hpp"

#include <numeric>

#include "base/instruction_set.hpp"

namespace samovar::conversions {

Selection RowsLeft::finish(size_t first, size_t end) {
  rows_.resize(rows_.size() + (end - first));
  std::iota(rows_.end() - static_cast<ptrdiff_t>(end - first), rows_.end(), first);
  return std::move(rows_);
}

bool suits_bulk(const Column& column) { return !column.is_constant() && has_instructions(InstructionSet::Avx2); }

}  // namespace samovar::conversions
