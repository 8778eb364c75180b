#include "formats/delimited/row_writer.hpp"

#include <algorithm>

#include "base/vectorised.hpp"
#include "data/column_builder.hpp"
#include "formats/delimited/pieces.hpp"

namespace samovar::delimited {
namespace {

bool has_line_break(std::string_view text) {
  return std::ranges::any_of(text, [](char byte) { return byte == '\n' || byte == '\r'; });
}

// From a few rows, and with some to spare.
size_t likely_size(std::span<const Column> texts, size_t rows) {
  constexpr size_t samples = 16, longest = size_t{16} << 10;
  size_t sum = 0;
  for (const Column& column : texts) {
    for (size_t i = 0; rows > 0 && i < samples; ++i)
      sum += std::min(column.view<Text>()[i * rows / samples].size(), longest) + 1;
  }
  return sum * rows / (samples - 3);
}

}  // namespace

// The writing of one batch. Each value is first copied as one piece, which is enough if it is short and has no mark.
template <class Piece>
class RowWriter::Pass {
 public:
  Pass(const RowWriter& writer, std::span<const Column> texts, size_t rows)
      : writer_(writer), piece_(writer.marks_.value_or(MarkBytes{})), rows_(rows) {
    lanes_.reserve(texts.size());
    for (size_t i = 0; i < texts.size(); ++i) {
      const ColumnView<Text> view = texts[i].view<Text>();
      const auto& [delimiter, quoting] = writer.spelling_.fields[i];
      const bool is_usual = writer.marks_ && delimiter.size() <= sizeof(uint64_t);
      const bool is_forced = quoting > Quoting::AsNeeded;
      Lane& lane = lanes_.emplace_back(Lane{view.values, view.value_mask, 0, delimiter.size(), is_usual && !is_forced,
                                            is_usual && is_forced && writer.spelling_.quote.size() == 1,
                                            quoting == Quoting::Always ? 1U : 0U});
      delimiter.copy(reinterpret_cast<char*>(&lane.delimiter), sizeof lane.delimiter);
      row_room_ += piece_size + 2 + std::max(delimiter.size(), sizeof lane.delimiter);
    }
    result_.bytes = Buffer(likely_size(texts, rows) + row_room_);
    result_.starts.resize(rows + 1);
  }

  [[gnu::always_inline]] WrittenRows operator()() {
    write_rows();
    return std::move(result_);
  }

 private:
  struct Lane {
    const Text* values;
    size_t mask;
    uint64_t delimiter;
    size_t delimiter_size;
    bool is_plain, is_quoted;  // For values that are one piece without a mark.
    uint32_t quotes_empty;
  };

  [[gnu::always_inline]] void write_rows() {
    const Piece piece = piece_;
    const char quote = writer_.spelling_.quote[0];
    const std::span<const Lane> lanes = lanes_;
    char* out = result_.bytes.data();
    for (size_t row = 0, rows = rows_; row < rows; ++row) {
      out = with_room(out, 0);
      // Another core may have used this memory last.
      for (const size_t ahead : {1024, 1088}) __builtin_prefetch(out + ahead, 1);
      for (const Lane& lane : lanes) {
        const Text& text = lane.values[row & lane.mask];
        const size_t size = text.size();
        if (piece.copy(out, text.data()) >= size && lane.is_plain) [[likely]] {
          store(out + size, lane.delimiter);
          out += size + lane.delimiter_size;
        } else if (lane.is_quoted && piece.copy(out + 1, text.data()) >= size) {
          const size_t quotes = 2 * std::min<size_t>(size + lane.quotes_empty, 1);
          out[0] = out[size + 1] = quote;
          store(out + size + quotes, lane.delimiter);
          out += size + quotes + lane.delimiter_size;
        } else {
          out = write_cell(out, row, lane);
        }
      }
      result_.starts[row + 1] = out - result_.bytes.data();
    }
  }

  // For `size` bytes and a row of short values.
  [[gnu::always_inline]] char* with_room(char* out, size_t size) {
    const size_t used = out - result_.bytes.data();
    if (used + size + row_room_ <= result_.bytes.size()) [[likely]]
      return out;
    result_.bytes.grow(used + size + row_room_, used);
    return result_.bytes.data() + used;
  }

  [[gnu::always_inline]] char* write_cell(char* out, size_t row, const Lane& lane) {
    const size_t index = &lane - lanes_.data();
    const Spelling& spelling = writer_.spelling_;
    const auto& [delimiter, quoting] = spelling.fields[index];
    const std::string_view value = lane.values[row & lane.mask].view();
    out = with_room(out,
                    (value.size() * std::max<size_t>(spelling.escaped_quote.size(), 1)) + (2 * spelling.quote.size()));
    bool gets_quotes = quoting == Quoting::Always || (quoting == Quoting::UnlessEmpty && !value.empty());
    if (!gets_quotes && (copy_up_to_mark(out, value) || !writer_.marks_)) {
      gets_quotes = quoting == Quoting::AsNeeded && (writer_.marks_are_specials_ || writer_.needs_quotes(value));
      if (!gets_quotes) copy_bare(out, value, {row, index});
    }
    out = gets_quotes ? write_quoted(out, value) : out + value.size();
    if (delimiter.size() > sizeof lane.delimiter) return out + delimiter.copy(out, delimiter.size());
    store(out, lane.delimiter);
    return out + delimiter.size();
  }

  // Returns whether there is one.
  [[gnu::always_inline]] bool copy_up_to_mark(char* out, std::string_view value) const {
    for (size_t done = 0; done < value.size(); done += piece_size) {
      const size_t plain = piece_.copy(out + done, value.data() + done);
      if (plain < piece_size) return done + plain < value.size();
    }
    return false;
  }

  void copy_bare(char* out, std::string_view value, WrittenRows::Cell cell) {
    value.copy(out, value.size());
    if (writer_.ends_lines_ && !result_.bare_line_break && has_line_break(value)) result_.bare_line_break = cell;
  }

  [[gnu::always_inline]] char* write_quoted(char* out, std::string_view value) const {
    const std::string &quote = writer_.spelling_.quote, &escaped = writer_.spelling_.escaped_quote;
    if constexpr (Piece::can_double) {
      if (const char byte = quote.front();
          quote.size() == 1 && escaped.size() == 2 && escaped[0] == byte && escaped[1] == byte) {
        *out = byte;
        out = Piece::copy_doubling(out + 1, value, byte);
        *out = byte;
        return out + 1;
      }
    }
    const auto append = [&out](const std::string& token) {
      for (const char byte : token) *out++ = byte;
    };
    append(quote);
    for (size_t at = 0; (at = value.find(quote)) != std::string_view::npos; value.remove_prefix(at + quote.size())) {
      out = copy_padded(out, value.data(), at);
      append(escaped);
    }
    out = copy_padded(out, value.data(), value.size());
    append(quote);
    return out;
  }

  const RowWriter& writer_;
  const Piece piece_;
  const size_t rows_;
  std::vector<Lane> lanes_;
  size_t row_room_ = 0;
  WrittenRows result_;
};

RowWriter::RowWriter(Spelling spelling, InstructionSet set) : spelling_(std::move(spelling)), set_(set) {
  if (spelling_.escaped_quote.empty()) spelling_.escaped_quote = spelling_.quote + spelling_.quote;
  specials_.push_back(spelling_.quote);
  for (Spelling::Field& field : spelling_.fields) {
    if (spelling_.quote.empty()) field.quoting = Quoting::Never;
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

  if (specials_.size() > 4) return;
  marks_.emplace();
  for (size_t i = 0; i < 4 && !specials_.empty(); ++i) (*marks_)[i] = specials_[i % specials_.size()].front();
  marks_are_specials_ = std::ranges::all_of(specials_, [](const std::string& special) { return special.size() == 1; });
#ifdef __x86_64__
  if (!Avx512Piece::can_find(*marks_)) set_ = std::min(set_, InstructionSet::Avx2);
#endif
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
#ifdef __x86_64__
  if (set_ == InstructionSet::Avx512) return with_avx512(Pass<Avx512Piece>(*this, texts, rows));
  if (set_ == InstructionSet::Avx2) return with_avx2(Pass<Avx2Piece>(*this, texts, rows));
#endif
  return Pass<PortablePiece>(*this, texts, rows)();
}

std::string RowWriter::write_one(const std::vector<std::string>& texts) const {
  std::vector<Column> columns;
  columns.reserve(texts.size());
  for (const std::string& text : texts) columns.push_back(constant_text(text));
  return std::string(write(columns, 1).all());
}

}  // namespace samovar::delimited
