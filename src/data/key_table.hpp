#pragma once

#include "base/buffer.hpp"
#include "base/large_vector.hpp"
#include "data/column.hpp"

namespace samovar {

// The one hash table. It numbers distinct keys (see key_order.hpp) from 0, in the order in which they first come.
class KeyTable {
 public:
  // Each row's number, with new ones for new keys.
  Selection insert(const Column& keys, size_t rows);
  // Each row's number, or no_row. Many threads may call this at once.
  Selection find(const Column& keys, size_t rows) const;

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
  };

  size_t slots_for(size_t keys) const;
  void rehash(size_t slots);
  std::vector<uint32_t> hashes_of(const ColumnView<Text>& keys, size_t rows) const;
  size_t position_of(const Text& key, uint32_t hash) const;
  const char* keep(std::string_view key);

  LargeVector<Slot> slots_;
  int shift_ = 0;
  size_t size_ = 0;
  std::vector<Buffer> long_keys_;
  size_t last_used_ = 0, long_bytes_ = 0;
};

}  // namespace samovar
