#pragma once

#include "base/local_file.hpp"
#include "formats/delimited/record_reader.hpp"

// Reading a local file from the start of any line, so that several tasks can share it.
namespace samovar::delimited {

// Stored bytes, from the start of a line.
struct Range {
  uint64_t begin = 0, end = UINT64_MAX;
  uint64_t first_line = 1;
};

// Where the file goes on after that many line ends, or its size.
uint64_t after_line_ends(const LocalFile& file, uint64_t from, uint64_t count);

// The file's own charset, unless its records cannot be found from a line end in its stored bytes.
std::optional<std::string> charset_for_ranges(const LocalFile& file, const std::string& declared, const Syntax& syntax);

// The records of a range, which must start with one.
class RangeRecords final : public ByteSource {
 public:
  RangeRecords(const LocalFile& file, const Range& range, const std::string& charset, const Reading& reading,
               size_t read_size);

  RecordReader& reader() { return reader_; }

  size_t read(char* out, size_t capacity) override;
  std::optional<uint64_t> stored_size() const override { return end_ - begin_; }
  uint64_t stored_position() const override { return position_ - begin_; }

 private:
  const LocalFile& file_;
  const uint64_t begin_, end_;
  uint64_t position_;
  bool owes_line_end_;
  RecordReader reader_;
};

// The whole records at the start of a range. A line end inside quotes makes them stop short of its end.
struct WholeRecords {
  uint64_t end = 0, lines = 0;
  bool has_fault = false;  // What follows them is no record, however the file goes on.
};

WholeRecords whole_records(const LocalFile& file, const Range& range, const std::string& charset, Reading reading);

}  // namespace samovar::delimited
