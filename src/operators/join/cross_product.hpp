#pragma once

#include "data/spool.hpp"
#include "engine/operator.hpp"

namespace samovar::joining {

// The selected rows of one batch beside those of another. A selection may hold no_row.
Batch pairs_of(const Batch& left, std::span<const RowIndex> left_rows, const Batch& right,
               std::span<const RowIndex> right_rows);

// For an output that has the fields of all inputs in turn: marks what each input must bring.
void split_wanted(const ColumnSet& wanted, std::span<ColumnSet> needed);

// Any number of right rows, to be paired with each of some left rows.
class CrossProduct {
 public:
  CrossProduct(RowLayout right, Ports& ports);

  void add_right(Batch rows);
  // Ends the adding.
  void emit_with(const Batch& left);

 private:
  void spool_waiting();

  Ports& ports_;
  std::shared_ptr<Spool> spool_;
  std::vector<size_t> spooled_;
  std::vector<Batch> waiting_;
  size_t waiting_rows_ = 0;
};

}  // namespace samovar::joining
