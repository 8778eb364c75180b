#pragma once

#include "engine/plan.hpp"
#include "operators/file_source.hpp"

// Dividing the files that a source reads among tasks.
namespace samovar::distributed {

struct FilePart {
  size_t file = 0;  // Its position in the source's list.
  std::string path;
  int64_t size = 0, modified = 0;
  std::optional<delimited::Range> range;  // Unset: the whole file.
};
// What one task reads: whole files, or one range.
using Share = std::vector<FilePart>;

// A range that is thought to start with a record.
struct Probe {
  size_t node = 0;
  FilePart part;
};

// The files of a FileSource.
class Listing {
 public:
  // Throws what a run would, and for a pipe or a device.
  Listing(Plan& plan, size_t node);

  uint64_t bytes() const;
  // Shares of about that many bytes, in order; at least one. Where ranges start is a guess until settle_ranges().
  std::vector<Share> shares(uint64_t share_bytes) const;
  delimited::WholeRecords measure(const FilePart& part) const;

 private:
  std::vector<delimited::Range> ranges(const InputFile& file, uint64_t share_bytes) const;

  std::vector<InputFile> files_;
  std::shared_ptr<DividedFormat> format_;  // Null if one task must read all.
};

// Only a reader that comes from the start of a file knows whether a line end lies inside quotes. So all ranges are
// measured at once from their guessed starts, and one that did not start where the range before it ended is measured
// again. That also gives each its first line.
using Measure = std::function<std::vector<delimited::WholeRecords>(const std::vector<Probe>&)>;
void settle_ranges(size_t node, std::vector<Share>& shares, const Measure& measure);

// Makes the source read only this share. It fails if the files are no longer what they were.
void restrict_source(FileSource& source, Share share);

}  // namespace samovar::distributed
