#pragma once

#include "data/key_table.hpp"
#include "operators/overflow.hpp"

namespace samovar {

// Numbers the keys in the first column of a stream while there is memory for them. From then on, rows with new keys go
// to disk, to be handled in parts at the next level.
class KeyNumbering {
 public:
  KeyNumbering(size_t level, TableMemory& memory, Ports& ports) : level_(level), memory_(memory), ports_(ports) {}

  // Removes the rows that go to disk, and returns the others' numbers. `other_bytes` are what the caller holds.
  Selection number(Batch& batch, size_t other_bytes);
  size_t size() const { return table_.size(); }

  // Frees the table. Null if all rows were numbered.
  std::unique_ptr<Partitions> finish();

 private:
  size_t level_;
  TableMemory& memory_;
  Ports& ports_;
  KeyTable table_;
  std::unique_ptr<Partitions> overflow_;
};

}  // namespace samovar
