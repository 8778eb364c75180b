#pragma once

#include "clover/reading.hpp"

namespace samovar::clover {

// Makes a reader go on where its last run ended, by the position in each file that `incrementalFile` keeps.
class IncrementalFiles {
 public:
  IncrementalFiles(NodeContext& node, const ReaderOptions& options);

  // Changes `rows`, and gives what reads each file in place of RecordSource::read.
  ReadFile reading(FileRows& rows, const RecordSource& source) const;
  // Writes the positions after the last of these records, if the run succeeds.
  void keep_positions(const Stream& records) const;

 private:
  struct Store;
  // By the name of a file, in bytes.
  using Positions = std::map<std::string, uint64_t>;

  NodeContext& node_;
  std::string path_, key_;
  std::shared_ptr<Store> store_;
  std::shared_ptr<Positions> positions_ = std::make_shared<Positions>();
  std::shared_ptr<std::atomic<bool>> has_read_ = std::make_shared<std::atomic<bool>>(false);
  std::vector<uint64_t> in_order_;  // An older form of the file lists positions without names.
};

}  // namespace samovar::clover
