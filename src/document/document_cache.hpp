#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <mutex>

#include "document/xml.hpp"

namespace samovar {

// Parses each file once, and again only if it changes. Thread-safe.
class DocumentCache {
 public:
  std::shared_ptr<const XmlDocument> load(const std::string& path);
  // From now on this is the document at its path, whatever the file holds.
  void put(XmlDocument document);

 private:
  struct Entry {
    std::filesystem::file_time_type time;
    uintmax_t size = 0;
    std::shared_ptr<const XmlDocument> document;
    bool is_put = false;
  };

  std::mutex mutex_;
  std::map<std::string, Entry> entries_;
  size_t bytes_ = 0;
};

}  // namespace samovar
