#include "data/row_packer.hpp"

#include <algorithm>

namespace samovar {
namespace {

RowLayout layout_with_key(std::vector<Type> types, ColumnSet kept) {
  kept.resize(types.size(), true);
  types.insert(types.begin(), Type::Binary);
  kept.insert(kept.begin(), true);
  return RowLayout(std::move(types), std::move(kept));
}

}  // namespace

RowPacker::RowPacker(std::vector<Type> types, ColumnSet kept, size_t memory_limit)
    : layout_(layout_with_key(std::move(types), std::move(kept))),
      largest_slab_(std::bit_floor(std::clamp<size_t>(memory_limit / 32, 1024, 8 << 20)) - Buffer::padding) {}

PackedRows RowPacker::pack(const Column& keys, const Batch& batch) {
  Batch keyed = batch;
  keyed.columns.insert(keyed.columns.begin(), keys);
  const size_t size = layout_.packed_size(keyed), room = size + Buffer::padding;
  std::unique_lock lock(mutex_);
  std::shared_ptr<Buffer> slab = slab_.lock();
  if (!slab || used_ + room > slab->size()) {
    slab_ = slab = std::make_shared<Buffer>(std::max(room, total_ > largest_slab_ / 8 ? largest_slab_ : 4 * total_));
    used_ = 0;
  }
  char* out = slab->data() + std::exchange(used_, used_ + room);
  total_ += room;
  lock.unlock();
  layout_.pack(keyed, out);
  return {{out, size}, batch.rows, std::move(slab)};
}

Batch RowPacker::unpack(std::vector<const char*> rows, const Owner& owner, bool with_keys) const {
  Batch batch = layout_.unpack(std::move(rows), owner);
  if (with_keys) batch.columns.push_back(batch.columns.front());
  batch.columns.erase(batch.columns.begin());
  return batch;
}

}  // namespace samovar
