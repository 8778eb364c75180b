#pragma once

#include <array>
#include <string>

#include "base/buffer.hpp"
#include "base/instruction_set.hpp"
#include "data/column.hpp"

namespace samovar::delimited {

enum class Quoting {
  Never,
  AsNeeded,     // Where the value holds a quote, a delimiter or a line break.
  UnlessEmpty,  // Every value that has any text.
  Always,
};

// How rows are written, in UTF-8.
struct Spelling {
  struct Field {
    std::string delimiter;  // Follows the value. That of the last field ends the row.
    Quoting quoting = Quoting::Never;
  };

  std::vector<Field> fields;
  std::string quote;          // Without one, nothing is quoted.
  std::string escaped_quote;  // Stands for a quote inside quotes. The default is two.
};

struct WrittenRows {
  Buffer bytes;
  std::vector<size_t> starts;  // Of each row, and then the end of the last.
  // The first value that holds a line break and got no quotes, where rows end with one.
  struct Cell {
    size_t row, field;
  };
  std::optional<Cell> bare_line_break;

  std::string_view rows(size_t first, size_t end) const {
    return {bytes.data() + starts[first], starts[end] - starts[first]};
  }
  std::string_view all() const { return rows(0, starts.size() - 1); }
};

// Joins columns of text into rows. Immutable, so threads may share one.
class RowWriter {
 public:
  explicit RowWriter(Spelling spelling, InstructionSet set = instruction_sets().back());

  // One column for each field. A null is written as empty text.
  WrittenRows write(std::span<const Column> texts, size_t rows) const;
  std::string write_one(const std::vector<std::string>& texts) const;

 private:
  template <class Piece>
  class Pass;

  bool needs_quotes(std::string_view value) const;

  Spelling spelling_;
  InstructionSet set_;
  std::vector<std::string> specials_;  // Texts that a bare value must not hold.
  std::array<bool, 256> starts_special_{};
  bool ends_lines_ = false;
  std::optional<std::array<char, 4>> marks_;  // The first bytes of the specials, if there are so few.
  bool marks_are_specials_ = false;
};

}  // namespace samovar::delimited
