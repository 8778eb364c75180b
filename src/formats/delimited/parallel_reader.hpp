#pragma once

#include <deque>
#include <functional>

#include "formats/delimited/ranges.hpp"

namespace samovar::delimited {

// The records of a local file from some line on, which other threads read, decode and find ahead of time. For that the
// file is cut at line ends, in the hope that they end records. Once one does not, or anything is wrong, the calling
// thread reads the rest itself, and so gives the same records and errors as a RecordReader.
class ParallelReader {
 public:
  struct Sizes {
    size_t piece_bytes, pieces_ahead, chunk_records;
  };
  // As Ports::start.
  using Start = std::function<std::function<void()>(std::function<void()>)>;

  // `charset` is from charset_for_ranges.
  ParallelReader(const LocalFile& file, std::string charset, Reading reading, uint64_t line, Sizes sizes, Start start);
  ParallelReader(const ParallelReader&) = delete;
  ParallelReader& operator=(const ParallelReader&) = delete;
  ~ParallelReader();

  std::optional<Chunk> next(size_t most_records);
  // For progress.
  uint64_t stored_position() const;

 private:
  struct Piece {
    Range range;
    std::function<void()> wait;
    std::deque<Chunk> chunks;
    std::optional<uint64_t> lines;  // Unset unless it is whole records.
  };

  void start_pieces();
  void read(Piece& piece) const;
  void read_the_rest_from(uint64_t line_in_piece);

  const LocalFile& file_;
  const std::string charset_;
  const Reading reading_;
  const Sizes sizes_;
  const Start start_;
  std::deque<Piece> pieces_;
  uint64_t line_, uncut_;  // Where the first piece starts, and where the last ends.
  std::optional<RangeRecords> rest_;
};

}  // namespace samovar::delimited
