#pragma once

#include "base/buffer.hpp"
#include "base/large_vector.hpp"
#include "data/column.hpp"

namespace samovar {

// The one hash table. It numbers distinct keys (see key_order.hpp) from 0, in the order in which they first come.
//
// Integers that lie close together, as ids do, are not hashed but index an array, once that takes less memory.
class KeyTable {
 public:
  // Each row's number, with new ones for new keys.
  Selection insert(const Column& keys, size_t rows);
  // Each row's number, or no_row. Many threads may call this at once.
  Selection find(const Column& keys, size_t rows) const;
  // The same among tables that hold different keys: each row is looked for in the table that `holders` names.
  static Selection find(std::span<const KeyTable> tables, std::span<const RowIndex> holders, const Column& keys);

  size_t size() const { return size_; }
  // The most memory that it holds while `more` keys are inserted.
  size_t bytes_with(size_t more) const;

  static uint64_t hash(const Text& key);

 private:
  // A short key lies in the slot, so finding it takes one cache miss.
  struct Slot {
    uint32_t front = 0;  // The key's first four bytes, or a long key's hash.
    uint32_t entry = 0;  // 0 if free, else twice the next number, plus one for a long key.
    uint64_t back = 0;   // The rest of the key, or where a long one is kept behind its size.

    uint64_t index() const;
  };
  struct Shape {
    size_t slots, indexed;
  };
  // Where the search for a key starts.
  struct Start {
    uint32_t hash_or_index;
    bool is_index;
  };

  bool has_room(size_t more) const;
  Shape shape_for(size_t more) const;
  void reshape(Shape shape);
  Start start_of(const Text& key) const;
  size_t position_of(const Text& key, uint32_t hash) const;
  template <class TableOf>
  static Selection find_each(const Column& keys, size_t rows, const TableOf& table_of);
  const char* keep(std::string_view key);

  LargeVector<Slot> slots_ = LargeVector<Slot>(2);
  LargeVector<uint32_t> indexed_;  // For each integer below its size: 0, or the next number.
  int shift_ = 31;
  size_t size_ = 0, hashed_ = 0;
  std::vector<Buffer> long_keys_;
  size_t last_used_ = 0, long_bytes_ = 0;
};

}  // namespace samovar
