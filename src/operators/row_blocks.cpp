#include "operators/row_blocks.hpp"

#include "data/row_layout.hpp"

namespace samovar {

LoadedBlock RowBlock::load() const {
  const auto bytes = std::make_shared<Buffer>(file->read(extent));
  LoadedBlock block{bytes};
  RowLayout::list_rows(bytes->view(), block.rows);
  return block;
}

BlockWriter::BlockWriter(const RunContext& run)
    : folder_(run.spill_folder), files_(std::min<size_t>((2 * run.threads) - 1, 8)) {}

RowBlock BlockWriter::write(std::string_view rows) {
  std::unique_lock lock(mutex_);
  std::shared_ptr<SpillFile>& file = files_[turn_++ % files_.size()];
  if (!file) file = std::make_shared<SpillFile>(folder_);
  lock.unlock();
  return {file, file->append(rows)};
}

BlockCursor::BlockCursor(std::span<const RowBlock> blocks, Ports& ports) : blocks_(blocks), ports_(&ports) {
  load_next();
}

void BlockCursor::load_next() {
  next_ = nullptr;
  if (blocks_.empty()) return;
  next_ = std::make_shared<LoadedBlock>();
  wait_for_next_ = ports_->start([loaded = next_, block = blocks_.front()] { *loaded = block.load(); });
  blocks_ = blocks_.subspan(1);
}

std::span<const char* const> BlockCursor::rows() {
  while (position_ == current_.rows.size() && next_) {
    wait_for_next_();
    current_ = std::move(*next_);
    position_ = 0;
    load_next();
  }
  return std::span(current_.rows).subspan(position_);
}

}  // namespace samovar
