#pragma once

#include "base/buffer.hpp"
#include "base/byte_stream.hpp"
#include "expr/expression.hpp"

namespace samovar {

// Cuts a file into records of one size in bytes.
class FixedRecords {
 public:
  struct Layout {
    size_t width;
    bool has_line_ends = false;  // A record may be followed by one, and holds none. Empty lines are skipped.
    size_t line_width = 0;       // A line may also have this many bytes, of which the last are unused.
    bool last_may_be_short = false;
  };

  // `file` is its number for origins, and `name` is for errors.
  FixedRecords(ByteSource& source, Layout layout, size_t file, std::string name);

  void skip_byte_order_mark();
  // It may be of any length if it has a line end.
  void skip_header();
  // Up to `most` records that start before the offset `end`, as one binary column. No rows at the end. Throws for a
  // record that is cut short.
  Batch next(size_t most, uint64_t end = UINT64_MAX);

 private:
  std::string_view pending() const { return {buffer_->data() + begin_, end_ - begin_}; }
  void take(size_t size);
  void fill();
  bool needs_more() const;
  std::string_view next_record();

  ByteSource& source_;
  Layout layout_;
  size_t file_;
  std::string name_;
  std::shared_ptr<Buffer> buffer_ = std::make_shared<Buffer>(0);
  size_t begin_ = 0, end_ = 0, counted_end_ = 0;
  uint64_t position_ = 0, line_ = 0;
  bool has_ended_ = false, has_seen_end_ = false;
};

// Some bytes of each binary value, as text. Those past its end are left out. A null stays null.
Expr text_at(const Expr& record, size_t offset, size_t width, const std::string& charset);

}  // namespace samovar
