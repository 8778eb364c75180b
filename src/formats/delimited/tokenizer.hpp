#pragma once

#include <array>

#include "formats/delimited/syntax.hpp"

namespace samovar::delimited {

// Reads any Syntax, a record at a time. It defines what the faster Scanner must give. Used by one thread.
class Tokenizer {
 public:
  struct Fault {
    size_t field;
    std::string message;
  };

  // `syntax` must outlive it.
  explicit Tokenizer(const Syntax& syntax);

  // How many bytes at the start of `text` are empty lines that make no record.
  size_t skipped(std::string_view text) const;
  // Reads the record that `text` starts with. Returns its size with its end, or 0 if the text stops short of that.
  size_t read(std::string_view text);
  Extent measure(std::string_view text, size_t most_records);

  // Of the record that was read last:
  size_t size() const { return cells_.size(); }
  std::string_view operator[](size_t field) const;
  // Whether the value is a part of the text, and not this object's rewriting of one.
  bool is_verbatim(size_t field) const { return !cells_[field].is_rewritten; }
  const std::vector<Fault>& faults() const { return faults_; }
  bool stopped_inside_quotes() const { return is_inside_quotes_; }

 private:
  struct Cell {
    size_t begin, size;
    bool is_rewritten = false;
  };
  struct FieldEnd {
    size_t size = 0;
    bool ends_record = false;
    bool is_found = size > 0;
  };

  bool is_at(std::string_view token, size_t position) const;
  bool seek_special();
  size_t longest_at(const std::vector<std::string>& ends, size_t position) const;
  FieldEnd end_at(size_t position) const;
  void drop(size_t size);
  Cell finish_value();
  bool skip_escaped(std::string_view token);
  std::string_view opening_quote();
  bool read_quoted(std::string_view quote);
  FieldEnd read_bare();
  FieldEnd read_field();
  size_t pass_units(size_t count);
  FieldEnd end_after_width(size_t width);
  FieldEnd read_fixed(size_t width);
  FieldEnd read_any_field();
  void check_field_count();
  void check_joined_lines();

  const Syntax& syntax_;
  std::array<bool, 256> is_special_{};
  std::string_view text_;
  size_t position_ = 0;
  size_t value_begin_ = 0;      // Of the part of the value that is not in `rewritten_`.
  size_t rewritten_begin_ = 0;  // Of the value in `rewritten_`.
  bool has_dropped_ = false, is_inside_quotes_ = false;
  std::string rewritten_;
  std::vector<Cell> cells_;
  std::vector<Fault> faults_;
};

}  // namespace samovar::delimited
