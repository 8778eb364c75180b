#include "data/key_table.hpp"

#include <algorithm>
#include <bit>

#include "base/error.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace samovar {
namespace {

constexpr size_t prefetch_distance = 24;

uint64_t hash_short(uint32_t front, uint64_t back) {
  const UInt128 product = UInt128{front ^ 0xA076'1D64'78BD'642FULL} * (back ^ 0xE703'7ED1'A0B4'28DBULL);
  return (static_cast<uint64_t>(product) ^ static_cast<uint64_t>(product >> 64)) * 0x9E37'79B9'7F4A'7C15ULL;
}

}  // namespace

uint64_t KeyTable::hash(const Text& key) {
  return key.is_inline() ? hash_short(key.head() >> 32, key.tail()) : XXH3_64bits(key.data(), key.size());
}

size_t KeyTable::slots_for(size_t keys) const { return std::max(slots_.size(), std::bit_ceil(keys + (keys / 2) + 16)); }

size_t KeyTable::bytes_with(size_t more) const {
  const size_t slots = slots_for(size_ + more);
  return (sizeof(Slot) * (slots + (slots > slots_.size() ? slots_.size() : 0))) + long_bytes_;
}

// The position is the top of the hash, so that growing goes through both arrays in order.
void KeyTable::rehash(size_t slots) {
  if (slots > size_t{1} << 31) throw environment("there are more than 1,400 million distinct keys in memory");
  const LargeVector<Slot> old = std::exchange(slots_, LargeVector<Slot>(slots));
  shift_ = 32 - std::countr_zero(slots);
  for (const Slot& slot : old) {
    if (slot.entry == 0) continue;
    const uint32_t hash = (slot.entry & 1) != 0 ? slot.front : hash_short(slot.front, slot.back) >> 32;
    size_t position = hash >> shift_;
    while (slots_[position].entry != 0) position = (position + 1) & (slots - 1);
    slots_[position] = slot;
  }
}

std::vector<uint32_t> KeyTable::hashes_of(const ColumnView<Text>& keys, size_t rows) const {
  std::vector<uint32_t> hashes(rows + prefetch_distance);
  for (size_t row = 0; row < rows; ++row) hashes[row] = hash(keys[row]) >> 32;
  for (size_t row = 0; row < prefetch_distance; ++row) __builtin_prefetch(&slots_[hashes[row] >> shift_]);
  return hashes;
}

// Of the key, or of the free slot where it belongs.
inline size_t KeyTable::position_of(const Text& key, uint32_t hash) const {
  const size_t mask = slots_.size() - 1;
  size_t position = hash >> shift_;
  const uint32_t front = key.is_inline() ? key.head() >> 32 : hash;
  for (;; position = (position + 1) & mask) {
    const Slot& slot = slots_[position];
    if (slot.entry == 0) return position;
    if (slot.front != front || ((slot.entry & 1) == 0) != key.is_inline()) continue;
    const auto* kept = std::bit_cast<const char*>(slot.back);
    if (key.is_inline() ? slot.back == key.tail() : std::string_view(kept + 4, load<uint32_t>(kept)) == key.view())
      return position;
  }
}

const char* KeyTable::keep(std::string_view key) {
  const size_t size = sizeof(uint32_t) + key.size();
  if (long_keys_.empty() || last_used_ + size > long_keys_.back().size()) {
    long_bytes_ += long_keys_.emplace_back(std::max(size, std::min((long_bytes_ / 4) + 4096, size_t{8} << 20))).size();
    last_used_ = 0;
  }
  char* kept = long_keys_.back().data() + std::exchange(last_used_, last_used_ + size);
  store<uint32_t>(kept, key.size());
  key.copy(kept + sizeof(uint32_t), key.size());
  return kept;
}

Selection KeyTable::insert(const Column& keys, size_t rows) {
  if (const size_t slots = slots_for(size_ + rows); slots > slots_.size()) rehash(slots);
  const ColumnView<Text> values = keys.view<Text>();
  const std::vector<uint32_t> hashes = hashes_of(values, rows);
  Selection numbers(rows);
  for (size_t row = 0; row < rows; ++row) {
    __builtin_prefetch(&slots_[hashes[row + prefetch_distance] >> shift_]);
    const Text& key = values[row];
    Slot& slot = slots_[position_of(key, hashes[row])];
    if (slot.entry == 0) {
      const auto entry = static_cast<uint32_t>(2 * ++size_);
      slot = key.is_inline() ? Slot{static_cast<uint32_t>(key.head() >> 32), entry, key.tail()}
                             : Slot{hashes[row], entry + 1, std::bit_cast<uint64_t>(keep(key.view()))};
    }
    numbers[row] = (slot.entry / 2) - 1;
  }
  return numbers;
}

Selection KeyTable::find(const Column& keys, size_t rows) const {
  Selection numbers(rows, no_row);
  if (size_ == 0) return numbers;
  const ColumnView<Text> values = keys.view<Text>();
  const std::vector<uint32_t> hashes = hashes_of(values, rows);
  for (size_t row = 0; row < rows; ++row) {
    __builtin_prefetch(&slots_[hashes[row + prefetch_distance] >> shift_]);
    numbers[row] = (slots_[position_of(values[row], hashes[row])].entry / 2) - 1;
  }
  return numbers;
}

}  // namespace samovar
