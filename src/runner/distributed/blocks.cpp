#include "runner/distributed/blocks.hpp"

#include <fcntl.h>

#include <algorithm>

namespace samovar::distributed {

void BlockWriter::write(size_t exchange, size_t target, std::string_view start, std::string_view rest) {
  const std::lock_guard lock(mutex_);
  if (!file_) file_.emplace(path_, O_WRONLY | O_CREAT | O_EXCL, path_);
  const BlockHead head{static_cast<uint32_t>(exchange), static_cast<uint32_t>(target), source_, sequence_++,
                       start.size() + rest.size()};
  for (const std::string_view bytes : {{reinterpret_cast<const char*>(&head), sizeof head}, start, rest})
    file_->write(bytes);
}

std::string BlockWriter::close() {
  if (!file_) return "";
  file_->close();
  return path_;
}

void BlockReader::open(const std::string& path) {
  file_ = std::make_unique<LocalFile>(path, O_RDONLY, path);
  BlockHead head{};
  for (uint64_t offset = 0; offset < file_->stored_size(); offset += sizeof head + head.size) {
    file_->read_at(offset, reinterpret_cast<char*>(&head), sizeof head);
    if (exchanges_.contains(head.exchange)) left_.emplace_back(head, offset + sizeof head);
  }
  std::ranges::sort(left_, std::greater(),
                    [](const auto& block) { return std::pair(block.first.source, block.first.sequence); });
}

std::optional<BlockReader::Block> BlockReader::next() {
  while (left_.empty()) {
    if (opened_ == paths_.size()) return std::nullopt;
    if (const std::string& path = paths_[opened_++]; !path.empty()) open(path);
  }
  const auto [head, offset] = left_.back();
  left_.pop_back();
  Block block{head, Buffer(head.size)};
  file_->read_at(offset, block.bytes.data(), head.size);
  return block;
}

}  // namespace samovar::distributed
