#include "formats/delimited/row_writer.hpp"

#include <algorithm>

#include "data/column_builder.hpp"

namespace samovar::delimited {
namespace {

using Bytes16 = signed char __attribute__((vector_size(16)));

// Rows are joined and checked in groups of this many, so that one value that needs quotes slows few others.
constexpr size_t group_rows = 32;

bool has_line_break(std::string_view text) {
  return std::ranges::any_of(text, [](char byte) { return byte == '\n' || byte == '\r'; });
}

size_t count_marks(const char* begin, const char* end, const std::array<char, 4>& marks) {
  constexpr Bytes16 position = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  const auto hits = [a = static_cast<signed char>(marks[0]), b = static_cast<signed char>(marks[1]),
                     c = static_cast<signed char>(marks[2]), d = static_cast<signed char>(marks[3])](const char* at) {
    const auto bytes = load<Bytes16>(at);
    return (bytes == a) | (bytes == b) | (bytes == c) | (bytes == d);
  };
  size_t count = 0;
  while (begin < end) {
    Bytes16 counts{};
    const char* const stop = begin + (16 * std::min<ptrdiff_t>((end - begin) / 16, 126));
    for (; begin != stop; begin += 16) counts -= hits(begin);
    counts -= hits(begin) & (position < static_cast<signed char>(std::min<ptrdiff_t>(end - begin, 16)));
    begin += 16;
    for (size_t i = 0; i < 16; ++i) count += static_cast<uint8_t>(counts[i]);
  }
  return count;
}

}  // namespace

// The writing of one batch.
class RowWriter::Pass {
 public:
  Pass(const RowWriter& writer, std::span<const Column> texts, size_t rows) : writer_(writer) {
    room_ = rows * writer.delimiter_bytes_;
    for (size_t i = 0; i < texts.size(); ++i) {
      const ColumnView<Text> view = texts[i].view<Text>();
      const std::string& delimiter = writer.spelling_.fields[i].delimiter;
      Lane& lane = lanes_.emplace_back(Lane{view.values, view.value_mask, 0, delimiter.size()});
      delimiter.copy(reinterpret_cast<char*>(&lane.delimiter), sizeof lane.delimiter);
      for (size_t row = 0; row < rows; ++row) room_ += view[row].size();
    }
    result_.bytes = Buffer(room_ + (writer.marks_ ? 0 : rows * 2 * texts.size()));
    result_.starts.resize(rows + 1);
  }

  WrittenRows finish(size_t rows) && {
    bool is_plain = writer_.marks_.has_value();
    for (size_t first = 0; first < rows; first += group_rows) {
      const size_t end = std::min(rows, first + group_rows), room_before = room_;
      if (!is_plain || !join_plainly(first, end)) join_carefully(first, end);
      is_plain = writer_.marks_ && room_ == room_before;
    }
    return std::move(result_);
  }

 private:
  struct Lane {
    const Text* values;
    size_t mask;
    uint64_t delimiter;
    size_t delimiter_size;
  };

  // False if a value may need quotes.
  bool join_plainly(size_t first, size_t end) {
    char* const base = result_.bytes.data();
    size_t* const starts = result_.starts.data();
    const std::span<const Lane> lanes = lanes_;
    char* out = base + starts[first];
    for (size_t row = first; row < end; ++row) {
      for (const Lane& lane : lanes) {
        const Text& text = lane.values[row & lane.mask];
        const size_t size = text.size(), step = size + lane.delimiter_size;
        store(copy_padded(out, text.data(), size), lane.delimiter);
        out += step;
      }
      starts[row + 1] = out - base;
    }
    return count_marks(base + starts[first], out, *writer_.marks_) == (end - first) * writer_.marks_in_row_;
  }

  void join_carefully(size_t first, size_t end) {
    used_ = result_.starts[first];
    for (size_t row = first; row < end; ++row) {
      for (size_t i = 0; i < lanes_.size(); ++i) {
        const Spelling::Field& field = writer_.spelling_.fields[i];
        const std::string_view value = lanes_[i].values[row & lanes_[i].mask].view();
        if (gets_quotes(value, field.quoting)) {
          append_quoted(value);
        } else {
          append(value);
          if (field.quoting == Quoting::Never && writer_.ends_lines_ && !result_.bare_line_break &&
              has_line_break(value)) {
            result_.bare_line_break = {row, i};
          }
        }
        append(field.delimiter);
      }
      result_.starts[row + 1] = used_;
    }
  }

  bool gets_quotes(std::string_view value, Quoting quoting) const {
    if (quoting == Quoting::AsNeeded) return writer_.needs_quotes(value);
    return quoting == Quoting::Always || (quoting == Quoting::UnlessEmpty && !value.empty());
  }

  void append(std::string_view text) { used_ += text.copy(result_.bytes.data() + used_, text.size()); }
  // For bytes beyond the values and the delimiters.
  void append_extra(std::string_view text) {
    result_.bytes.grow(room_ += text.size(), used_);
    append(text);
  }

  void append_quoted(std::string_view value) {
    const std::string& quote = writer_.spelling_.quote;
    append_extra(quote);
    for (size_t at = 0; (at = value.find(quote)) != std::string_view::npos; value.remove_prefix(at + quote.size())) {
      append(value.substr(0, at));
      append_extra(writer_.spelling_.escaped_quote);
    }
    append(value);
    append_extra(quote);
  }

  const RowWriter& writer_;
  std::vector<Lane> lanes_;
  WrittenRows result_;
  size_t room_ = 0, used_ = 0;
};

RowWriter::RowWriter(Spelling spelling) : spelling_(std::move(spelling)) {
  if (spelling_.escaped_quote.empty()) spelling_.escaped_quote = spelling_.quote + spelling_.quote;
  bool can_check_after = true;
  specials_.push_back(spelling_.quote);
  for (Spelling::Field& field : spelling_.fields) {
    if (spelling_.quote.empty()) field.quoting = Quoting::Never;
    delimiter_bytes_ += field.delimiter.size();
    can_check_after &= field.quoting <= Quoting::AsNeeded && field.delimiter.size() <= sizeof(uint64_t);
    ends_lines_ |= has_line_break(field.delimiter);
    if (!has_line_break(field.delimiter) && !std::ranges::count(specials_, field.delimiter)) {
      specials_.push_back(field.delimiter);
    }
  }
  const auto is_bare = [](const Spelling::Field& field) { return field.quoting == Quoting::Never; };
  if (std::ranges::all_of(spelling_.fields, is_bare)) specials_.clear();
  if (ends_lines_) specials_.insert(specials_.end(), {"\n", "\r"});
  std::erase(specials_, "");
  for (const std::string& special : specials_) starts_special_[static_cast<uint8_t>(special.front())] = true;

  if (!can_check_after || specials_.size() > 4) return;
  marks_.emplace();
  for (size_t i = 0; i < 4 && !specials_.empty(); ++i) (*marks_)[i] = specials_[i % specials_.size()].front();
  for (const Spelling::Field& field : spelling_.fields) {
    for (const char byte : field.delimiter) marks_in_row_ += std::ranges::count(*marks_, byte) > 0 ? 1 : 0;
  }
}

bool RowWriter::needs_quotes(std::string_view value) const {
  for (size_t i = 0; i < value.size(); ++i) {
    if (!starts_special_[static_cast<uint8_t>(value[i])]) continue;
    const auto is_here = [rest = value.substr(i)](const std::string& special) { return rest.starts_with(special); };
    if (std::ranges::any_of(specials_, is_here)) return true;
  }
  return false;
}

WrittenRows RowWriter::write(std::span<const Column> texts, size_t rows) const {
  return Pass(*this, texts, rows).finish(rows);
}

std::string RowWriter::write_one(const std::vector<std::string>& texts) const {
  std::vector<Column> columns;
  columns.reserve(texts.size());
  for (const std::string& text : texts) columns.push_back(constant_text(text));
  return std::string(write(columns, 1).all());
}

}  // namespace samovar::delimited
