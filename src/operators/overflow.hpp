#pragma once

#include "operators/sort/sorter.hpp"

// What an operator with a hash table does past the memory budget: it splits the rows by their keys' hash, handles the
// parts one by one, and puts the results back in the order that they would have had in memory.
namespace samovar {

using BatchSource = std::function<std::optional<Batch>()>;

// Rows on disk. All those with one key are in one part, in their order.
class Partitions {
 public:
  static constexpr size_t count = 32;

  // A part that is split again needs a higher `level`.
  Partitions(ColumnIndex key_column, size_t level, const std::string& folder);

  void add(Batch batch);
  // Ends the adding.
  BatchSource read(size_t part);

 private:
  void flush();

  ColumnIndex key_column_;
  size_t level_;
  SpillFile file_;
  std::optional<RowLayout> layout_;
  std::vector<Batch> waiting_;
  std::vector<std::vector<SpillFile::Extent>> parts_;
};

// Emits rows in the order of the integers in their last column, without that column.
class OrderRestorer {
 public:
  OrderRestorer(const std::vector<Type>& types, Ports& ports);

  void add(Batch batch);
  void emit() { sorter_.emit(); }

 private:
  std::shared_ptr<RowPacker> packer_;
  sorting::Sorter sorter_;
};

// An input's batches, with each row's place in the stream as one more column.
BatchSource with_places(Ports& ports, size_t input);

// A reservation for a table that is filled again for each part. It keeps half of what the first filling got, or the
// sort of the results would take it all.
class TableMemory {
 public:
  explicit TableMemory(MemoryBudget& budget) : reservation_(budget) {}

  [[nodiscard]] bool resize(size_t bytes) { return reservation_.resize(std::max(bytes, kept_)); }
  void empty_table() {
    if (kept_ == 0) kept_ = reservation_.size() / 2;
    static_cast<void>(reservation_.resize(kept_));
  }

 private:
  Reservation reservation_;
  size_t kept_ = 0;
};

}  // namespace samovar
