#pragma once

#include <mutex>
#include <set>
#include <vector>

#include "base/buffer.hpp"
#include "base/local_file.hpp"

// Rows travel between tasks in blocks of about a megabyte, so that Spark handles few and large values. A file of blocks
// is each one's head and bytes. python/samovar/spark/task.py reads the heads too.
namespace samovar::distributed {

struct BlockHead {
  uint32_t exchange, target, source, sequence;
  uint64_t size;
};

// Thread-safe.
class BlockWriter {
 public:
  // The file is made with the first block.
  BlockWriter(std::string path, uint32_t source) : path_(std::move(path)), source_(source) {}

  void write(size_t exchange, size_t target, std::string_view start, std::string_view rest = {});
  // Returns the path, or "" if there was no block.
  std::string close();

 private:
  const std::string path_;
  const uint32_t source_;
  std::mutex mutex_;
  std::optional<LocalFile> file_;
  uint32_t sequence_ = 0;
};

// The blocks of some exchanges, file after file, and in each file in the order of their sources and their writing.
class BlockReader {
 public:
  struct Block {
    BlockHead head;
    Buffer bytes;
  };

  // A path may be "", for no file.
  BlockReader(std::vector<std::string> paths, std::set<size_t> exchanges)
      : paths_(std::move(paths)), exchanges_(std::move(exchanges)) {}

  std::optional<Block> next();

 private:
  void open(const std::string& path);

  std::vector<std::string> paths_;
  std::set<size_t> exchanges_;
  size_t opened_ = 0;
  std::unique_ptr<LocalFile> file_;
  std::vector<std::pair<BlockHead, uint64_t>> left_;  // With their offsets. The next is the last.
};

}  // namespace samovar::distributed
