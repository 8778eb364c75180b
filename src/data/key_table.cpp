#include "data/key_table.hpp"

#include <algorithm>
#include <bit>

#include "base/error.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace samovar {
namespace {

constexpr size_t prefetch_distance = 64, most_keys = 1'400'000'000;

uint64_t hash_short(uint32_t front, uint64_t back) {
  const UInt128 product = UInt128{front ^ 0xA076'1D64'78BD'642FULL} * (back ^ 0xE703'7ED1'A0B4'28DBULL);
  return (static_cast<uint64_t>(product) ^ static_cast<uint64_t>(product >> 64)) * 0x9E37'79B9'7F4A'7C15ULL;
}

constexpr uint64_t no_index = UINT64_MAX;

// The value of a short key that is one positive integer below 2^32: 0x80 plus the count of its digits, then those.
uint64_t index_of(uint32_t front, uint64_t back) {
  const uint64_t digits = (front >> 8) | (back << 24), count = static_cast<uint8_t>(front) - uint64_t{0x80};
  const bool is_integer = count - 1 < 4 && back <= 0xFF && (digits >> (8 * count)) == 0 && (digits & 0xFF) != 0;
  return is_integer ? __builtin_bswap64(digits) >> (64 - (8 * count)) : no_index;
}

size_t slots_for(size_t keys) { return std::bit_ceil(keys + (keys / 2) + 16); }

// Calls `use(row, start)` for each row, long after `start_of(row)`, which asks for the memory that it needs.
template <class StartOf, class Use>
void each_prefetched(size_t rows, const StartOf& start_of, const Use& use) {
  std::array<decltype(start_of(0)), prefetch_distance> starts;
  for (size_t row = 0; row < rows + prefetch_distance; ++row) {
    auto& start = starts[row % prefetch_distance];
    if (row >= prefetch_distance) use(row - prefetch_distance, start);
    if (row < rows) start = start_of(row);
  }
}

}  // namespace

uint64_t KeyTable::hash(const Text& key) {
  return key.is_inline() ? hash_short(key.head() >> 32, key.tail()) : XXH3_64bits(key.data(), key.size());
}

uint64_t KeyTable::Slot::index() const { return (entry & 1) == 0 ? index_of(front, back) : no_index; }

bool KeyTable::has_room(size_t more) const { return slots_for(hashed_ + more) <= slots_.size(); }

KeyTable::Shape KeyTable::shape_for(size_t more) const {
  const size_t most_indexed = slots_for(size_ + more) * sizeof(Slot) / sizeof(uint32_t);
  size_t integers = 0, indexed = indexed_.size();
  for (const Slot& slot : slots_) {
    const uint64_t index = slot.index();
    integers += index < most_indexed ? 1 : 0;
    indexed = index < most_indexed ? std::max(indexed, index + 1) : indexed;
  }
  if (2 * integers <= hashed_) return {slots_for(hashed_ + more), indexed_.size()};
  return {slots_for(hashed_ - integers + more), std::bit_ceil(indexed)};
}

size_t KeyTable::bytes_with(size_t more) const {
  const auto [slots, indexed] = has_room(more) ? Shape{0, indexed_.size()} : shape_for(more);
  return (sizeof(Slot) * (slots_.size() + slots)) + long_bytes_ +
         (sizeof(uint32_t) * (indexed_.size() + (indexed > indexed_.size() ? indexed : 0)));
}

// The position is the top of the hash, so that growing goes through both arrays in order.
void KeyTable::reshape(Shape shape) {
  const LargeVector<Slot> old = std::exchange(slots_, LargeVector<Slot>(shape.slots));
  shift_ = 32 - std::countr_zero(shape.slots);
  indexed_.resize(shape.indexed);
  for (const Slot& slot : old) {
    if (slot.entry == 0) continue;
    if (shape.indexed > 0 && slot.index() < shape.indexed) {
      indexed_[slot.index()] = slot.entry / 2;
      --hashed_;
      continue;
    }
    const uint32_t hash = (slot.entry & 1) != 0 ? slot.front : hash_short(slot.front, slot.back) >> 32;
    size_t position = hash >> shift_;
    while (slots_[position].entry != 0) position = (position + 1) & (shape.slots - 1);
    slots_[position] = slot;
  }
}

[[gnu::always_inline]] inline KeyTable::Start KeyTable::start_of(const Text& key) const {
  if (!indexed_.empty() && key.is_inline()) {
    if (const uint64_t index = index_of(key.head() >> 32, key.tail()); index < indexed_.size()) {
      __builtin_prefetch(&indexed_[index]);
      return {static_cast<uint32_t>(index), true};
    }
  }
  const uint32_t top = (key.is_inline() ? hash_short(key.head() >> 32, key.tail()) : hash(key)) >> 32;
  // A search often goes on into the next cache line.
  __builtin_prefetch(slots_.data() + (top >> shift_));
  __builtin_prefetch(slots_.data() + (top >> shift_) + 1);
  return {top, false};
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
  if (size_ + rows > most_keys) throw environment("there are more than 1,400 million distinct keys in memory");
  if (!has_room(rows)) reshape(shape_for(rows));
  const ColumnView<Text> values = keys.view<Text>();
  Selection numbers(rows);
  auto size = static_cast<uint32_t>(size_);
  each_prefetched(
      rows, [&](size_t row) { return start_of(values[row]); },
      [&, out = numbers.data(), indexed = indexed_.data()](size_t row, Start start) {
        const uint32_t hash = start.hash_or_index;
        if (start.is_index) {
          const uint32_t known = indexed[hash];
          size += known == 0 ? 1 : 0;
          out[row] = (indexed[hash] = known | (size & -uint32_t{known == 0})) - 1;
          return;
        }
        const Text& key = values[row];
        Slot& slot = slots_[position_of(key, hash)];
        if (slot.entry == 0) {
          const uint32_t entry = 2 * ++size;
          ++hashed_;
          slot = key.is_inline() ? Slot{static_cast<uint32_t>(key.head() >> 32), entry, key.tail()}
                                 : Slot{hash, entry + 1, std::bit_cast<uint64_t>(keep(key.view()))};
        }
        out[row] = (slot.entry / 2) - 1;
      });
  size_ = size;
  return numbers;
}

template <class TableOf>
Selection KeyTable::find_each(const Column& keys, size_t rows, const TableOf& table_of) {
  const ColumnView<Text> values = keys.view<Text>();
  Selection numbers(rows);
  each_prefetched(
      rows, [&](size_t row) { return table_of(row).start_of(values[row]); },
      [&, out = numbers.data()](size_t row, Start start) {
        const KeyTable& table = table_of(row);
        const auto [hash, is_index] = start;
        out[row] = (is_index ? table.indexed_[hash] : table.slots_[table.position_of(values[row], hash)].entry / 2) - 1;
      });
  return numbers;
}

Selection KeyTable::find(const Column& keys, size_t rows) const {
  return find_each(keys, rows, [this](size_t) -> const KeyTable& { return *this; });
}

Selection KeyTable::find(std::span<const KeyTable> tables, std::span<const RowIndex> holders, const Column& keys) {
  return find_each(keys, holders.size(), [=](size_t row) -> const KeyTable& { return tables[holders[row]]; });
}

}  // namespace samovar
