#pragma once

#include "base/spill_file.hpp"
#include "engine/operator.hpp"

// Packed rows on disk.
namespace samovar {

struct LoadedBlock {
  Owner owner;
  std::vector<const char*> rows;
};

struct RowBlock {
  std::shared_ptr<const SpillFile> file;
  SpillFile::Extent extent;

  LoadedBlock load() const;
};

// Thread-safe. It takes turns among a few files, because writes to one file wait for each other.
class BlockWriter {
 public:
  explicit BlockWriter(const RunContext& run);

  RowBlock write(std::string_view rows);

 private:
  const std::string& folder_;
  std::mutex mutex_;
  std::vector<std::shared_ptr<SpillFile>> files_;
  size_t turn_ = 0;
};

// Goes through the rows of some blocks on a stage's thread, while the pool loads the next block.
class BlockCursor {
 public:
  BlockCursor(std::span<const RowBlock> blocks, Ports& ports);

  // What is left of the current block, or else all of the next. Empty at the end.
  std::span<const char* const> rows();
  void skip(size_t count) { position_ += count; }
  // Keeps those rows alive.
  const Owner& owner() const { return current_.owner; }

 private:
  void load_next();

  std::span<const RowBlock> blocks_;
  Ports* ports_;
  LoadedBlock current_;
  size_t position_ = 0;
  std::shared_ptr<LoadedBlock> next_;
  std::function<void()> wait_for_next_;
};

}  // namespace samovar
