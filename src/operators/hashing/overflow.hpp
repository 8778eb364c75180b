#pragma once

#include "operators/hashing/shards.hpp"
#include "operators/sort/sorter.hpp"

// What an operator with a hash table does past the memory budget: it splits the rows by their keys' hash, handles the
// parts one by one, and puts the results back in the order that they would have had in memory.
namespace samovar::hashing {

// Makes one of several batches, on the pool.
using MakeBatch = std::function<Batch(size_t index)>;

// Rows on disk. All those with one key are in one part, in their order.
class Partitions {
 public:
  static constexpr size_t count = 32;

  // A part that is split again needs a higher `level`. `kept` is as for RowLayout.
  Partitions(ColumnIndex key_column, size_t level, Ports& ports, ColumnSet kept = {});

  // The part that each row goes to.
  Selection parts_of(const Column& keys, size_t rows) const { return holders_of(keys, rows, count, level_ + 1); }

  void add(size_t batches, const MakeBatch& make);
  // Ends the adding. `prepare` runs on the pool.
  Rounds read(size_t part, std::function<void(Parcel&)> prepare = {});

 private:
  // A batch, packed part after part.
  struct Block {
    Buffer bytes;
    std::array<std::string_view, count> parts;
  };

  Block packed(const Batch& batch);
  void flush();
  void write(size_t part);

  ColumnIndex key_column_;
  size_t level_;
  Ports& ports_;
  size_t most_bytes_at_once_;
  BlockWriter writer_;
  ColumnSet kept_;
  std::once_flag has_layout_;
  std::optional<RowLayout> layout_;
  std::vector<Block> waiting_;
  size_t waiting_bytes_ = 0;
  std::array<std::vector<RowBlock>, count> parts_;
};

// Emits rows in the order of their last column, without that column. It holds integers or keys.
class OrderRestorer {
 public:
  OrderRestorer(const std::vector<Type>& types, Ports& ports);

  void add(size_t batches, const MakeBatch& make);
  void emit() { sorter_.emit(); }

 private:
  Ports& ports_;
  std::shared_ptr<RowPacker> packer_;
  sorting::Sorter sorter_;
};

// A reservation for a table that is filled again for each part. It keeps half of what the first filling got, or the
// sort of the results would take it all.
class TableMemory {
 public:
  explicit TableMemory(MemoryBudget& budget) : reservation_(budget) {}

  [[nodiscard]] bool resize(size_t bytes) { return reservation_.resize(std::max(bytes, kept_)); }
  // When a filling has ended.
  void shrink_to(size_t bytes) {
    if (kept_ == 0) kept_ = reservation_.size() / 2;
    static_cast<void>(resize(std::min(bytes, reservation_.size())));
  }
  void empty_table() { shrink_to(0); }

 private:
  Reservation reservation_;
  size_t kept_ = 0;
};

}  // namespace samovar::hashing
