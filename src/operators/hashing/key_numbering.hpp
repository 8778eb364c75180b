#pragma once

#include "data/key_table.hpp"
#include "operators/hashing/overflow.hpp"

namespace samovar::hashing {

// Numbers the keys in the first column of a stream, each shard's from 0, while there is memory for them. From then on,
// rows with new keys go to disk, to be handled in parts at the next level.
class KeyNumbering {
 public:
  // The rows of one batch that one shard has numbered.
  struct Share {
    size_t shard, batch;
    std::span<const RowIndex> rows, numbers;
    size_t keys_before, keys_after;
  };

  // `kept` are the columns that go to disk, as for RowLayout.
  KeyNumbering(size_t level, ColumnSet kept, TableMemory& memory, Ports& ports);

  // Each batch must have been through this, with the same level.
  static void prepare(Parcel& parcel, const RunContext& run, size_t level);
  // The rows of a part, prepared for the next level.
  static Rounds read(Partitions& parts, size_t part, const RunContext& run, size_t level);

  size_t shards() const { return tables_.size(); }
  // `use` is called for several shards at once, and for one shard in order. `other_bytes` are what the caller holds.
  void number(const Round& round, size_t other_bytes, const std::function<void(const Share&)>& use);
  bool has_overflowed() const { return overflow_ != nullptr; }

  // Frees the tables. Null if all rows were numbered.
  std::unique_ptr<Partitions> finish();

 private:
  bool has_room(const Round& round, size_t other_bytes);

  size_t level_;
  ColumnSet kept_;
  TableMemory& memory_;
  Ports& ports_;
  std::vector<KeyTable> tables_;
  std::unique_ptr<Partitions> overflow_;
};

}  // namespace samovar::hashing
