#pragma once

#include "base/buffer.hpp"
#include "data/batch.hpp"

namespace samovar {

// Makes a batch of strings and integers a row at a time, for a format that does not know its row count beforehand.
class RowCollector {
 public:
  explicit RowCollector(std::vector<Type> types) : types_(std::move(types)) {}

  size_t rows() const { return lines_.size(); }
  size_t text_bytes() const { return text_bytes_; }

  // Starts a row of nulls, which the next three functions fill in.
  void add_row(uint64_t line) {
    if (used_ + types_.size() > cells_.size()) cells_.resize(2 * (used_ + types_.size()), null());
    row_ = cells_.data() + used_;
    used_ += types_.size();
    lines_.push_back(static_cast<int64_t>(line));
  }
  void set(size_t column, std::string_view text);
  // Without a copy. The text lies in the Buffer that is given to take().
  void refer(size_t column, std::string_view text) { row_[column] = Text(text.data(), text.size()); }
  void set_integer(size_t column, int64_t value) { row_[column] = Text::from_words(value, 0, sizeof value); }

  // Keeps only the first `rows` rows.
  void truncate(size_t rows);
  // The batch's origins are the rows' lines. The collector is empty afterwards.
  Batch take(const Owner& referred = {});

 private:
  static Text null() { return Text::from_words(0, 0, UINT32_MAX); }
  Column column(size_t index, const Owner& copied, const Owner& referred) const;

  std::vector<Type> types_;
  std::vector<Text> cells_;  // Row by row. Those past `used_` are null.
  size_t used_ = 0;
  Text* row_ = nullptr;
  std::vector<int64_t> lines_;
  std::vector<Buffer> blocks_;
  size_t block_used_ = 0, text_bytes_ = 0;
};

}  // namespace samovar
