#include "engine/operator.hpp"

namespace samovar {

void Operator::prune(std::span<const ColumnSet> /*wanted*/, std::span<ColumnSet> needed) {
  for (ColumnSet& columns : needed) columns.assign(columns.size(), true);
}

ColumnSet union_of(std::span<const ColumnSet> sets) {
  ColumnSet any = sets.front();
  for (const ColumnSet& columns : sets) {
    for (ColumnIndex i = 0; i < any.size(); ++i) any[i] = any[i] || columns[i];
  }
  return any;
}

void Stage::prepare(size_t /*input*/, Parcel& /*parcel*/, RowErrors& /*errors*/) const {}

}  // namespace samovar
