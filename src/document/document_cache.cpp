#include "document/document_cache.hpp"

namespace samovar {

std::shared_ptr<const XmlDocument> DocumentCache::load(const std::string& path) {
  constexpr size_t most_bytes = size_t{32} << 20;
  std::error_code missing;  // Loading reports it.
  const auto time = std::filesystem::last_write_time(path, missing);
  const uintmax_t size = std::filesystem::file_size(path, missing);
  std::unique_lock lock(mutex_);
  const auto known = entries_.find(path);
  if (known != entries_.end() && (known->second.is_put || (known->second.time == time && known->second.size == size))) {
    return known->second.document;
  }
  lock.unlock();
  auto document = std::make_shared<const XmlDocument>(XmlDocument::load(path));
  lock.lock();
  if (bytes_ < most_bytes) {
    Entry& entry = entries_[path];
    bytes_ += size - entry.size;
    entry = {time, size, document};
  }
  return document;
}

void DocumentCache::put(XmlDocument document) {
  const std::lock_guard lock(mutex_);
  Entry& entry = entries_[document.path];
  entry = {.document = std::make_shared<const XmlDocument>(std::move(document)), .is_put = true};
}

}  // namespace samovar
