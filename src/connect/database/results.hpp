#pragma once

#include <functional>

#include "base/buffer.hpp"
#include "connect/database/columns.hpp"
#include "data/batch.hpp"

namespace samovar::db {

// Rows as a server sent them: each value as ISO text, or as its own bytes if binary. See Decoder.
class Cells {
 public:
  struct Span {
    size_t offset, size;
  };
  static constexpr size_t null = ~size_t{0};

  void add(std::string_view value) { commit(value.copy(reserve(value.size()), value.size())); }
  void add_null() { spans.push_back({0, null}); }
  // To write in place: room for `size` bytes, then how many of them are the next value.
  char* reserve(size_t size) {
    if (bytes->data() == nullptr || used + size > bytes->size()) bytes->grow(used + size + 256, used);
    return bytes->data() + used;
  }
  void commit(size_t size) {
    spans.push_back({used, size});
    used += size;
  }

  std::shared_ptr<Buffer> bytes = std::make_shared<Buffer>();
  size_t used = 0;
  std::vector<Span> spans;  // Row after row.
  Selection owners;         // For each row, the number of the run of the statement that gave it.
};

// What the runs of a statement give. A transport fills it.
class Results {
 public:
  using Receiver = std::function<void(Cells)>;

  // Keeps all rows in `cells`.
  Results() = default;
  // Hands them over whenever there are `chunk_rows`, or megabytes. If the receiver throws, the connection is lost.
  Results(size_t chunk_rows, Receiver receiver) : chunk_rows_(chunk_rows), receiver_(std::move(receiver)) {}

  // Hands over the rows so far.
  void flush();
  size_t finished_runs() const { return counts.size(); }
  bool was_abandoned() const { return was_abandoned_; }

  // For transports. Each run has any number of rows, and then its end.
  void start_rows(size_t width, const std::function<Columns()>& describe);
  void end_row();
  size_t rows_of_run() const { return rows_of_run_; }
  void end_run(int64_t changed_rows);
  // Drops what is still here of a run that failed.
  void drop_run();

  Columns columns;  // If set beforehand, every result must be this wide. Otherwise those of the last result.
  Cells cells;
  std::vector<int64_t> counts;  // For each finished run, the rows that it changed.
  std::vector<int64_t> keys;    // For each finished run, if the statement asks for them.
  uint64_t rows = 0;

 private:
  size_t chunk_rows_ = 0, rows_of_run_ = 0;
  Receiver receiver_;
  bool has_own_columns_ = false, was_abandoned_ = false;
};

}  // namespace samovar::db
