#include "data/spool.hpp"

namespace samovar {

Spool::Spool(RowLayout layout, MemoryBudget& budget, std::string spill_folder)
    : layout_(std::move(layout)), spill_folder_(std::move(spill_folder)), memory_(budget) {}

size_t Spool::append(const Batch& batch) {
  auto bytes = std::make_shared<Buffer>(layout_.packed_size(batch));
  layout_.pack(batch, bytes->data());
  const std::lock_guard lock(mutex_);
  if (memory_.resize(memory_.size() + bytes->size())) {
    entries_.push_back({.bytes = std::move(bytes)});
  } else {
    if (!file_) file_ = std::make_unique<SpillFile>(spill_folder_);
    entries_.push_back({.extent = file_->append(bytes->view())});
  }
  return entries_.size() - 1;
}

size_t Spool::size() const {
  const std::lock_guard lock(mutex_);
  return entries_.size();
}

Batch Spool::read(size_t index) const {
  std::unique_lock lock(mutex_);
  Entry entry = entries_[index];
  lock.unlock();
  if (!entry.bytes) entry.bytes = std::make_shared<Buffer>(file_->read(entry.extent));
  std::vector<const char*> rows;
  RowLayout::list_rows(entry.bytes->view(), rows);
  return layout_.unpack(std::move(rows), entry.bytes);
}

Batch Spool::take(size_t index) {
  Batch batch = read(index);
  const std::lock_guard lock(mutex_);
  if (const auto bytes = std::move(entries_[index].bytes)) {
    static_cast<void>(memory_.resize(memory_.size() - bytes->size()));
  }
  return batch;
}

}  // namespace samovar
