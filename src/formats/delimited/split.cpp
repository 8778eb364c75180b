#include "formats/delimited/split.hpp"

#include <algorithm>

#include "data/column_builder.hpp"
#include "formats/delimited/cells.hpp"
#include "formats/delimited/tokenizer.hpp"
#include "formats/utf8_check.hpp"

namespace samovar::delimited {
namespace {

using OddQuote = FieldEnds::OddQuote;

class CellBuilder : public TextBuilder {
 public:
  CellBuilder(const Chunk& chunk) : TextBuilder(chunk.records), rows_(chunk.records) { keep(chunk.buffer); }

  void fill(const CellBounds& cells, InstructionSet set) {
    may_have_empty_ = cut_cells(cells, rows_, reinterpret_cast<Text*>(values_), set);
  }

  // Leaves out the byte at each of `dropped`. All offsets are into `text`.
  void set_without(size_t row, const char* text, uint32_t begin, uint32_t end, std::span<const OddQuote> dropped) {
    char* out = reserve(end - begin);
    const size_t size = end - begin - dropped.size();
    for (const OddQuote& odd : dropped) {
      out = copy_padded(out, text + begin, odd.offset - begin);
      begin = odd.offset + 1;
    }
    copy_padded(out, text + begin, end - begin);
    commit(row, size);
  }

  void set_cell(size_t row, std::string_view value, bool lies_in_chunk) {
    may_have_empty_ |= value.empty();
    if (lies_in_chunk) {
      set(row, Text(value.data(), value.size()));
    } else {
      set(row, value);
    }
  }

  void make_empty_null() {
    if (!may_have_empty_) return;
    start_nulls();
    const Text* cells = reinterpret_cast<Text*>(values_);
    uint8_t* nulls = nulls_;
    for (size_t row = 0, rows = rows_; row < rows; ++row) nulls[row] = cells[row].empty() ? 1 : 0;
  }

 private:
  size_t rows_;
  bool may_have_empty_ = false;
};

class Splitter {
 public:
  Splitter(const Chunk& chunk, const TextColumns& columns, RowErrors& errors)
      : chunk_(chunk),
        columns_(columns),
        errors_(errors),
        tokenizer_(chunk.reading->syntax),
        builders_(columns.wanted.size()),
        before_(chunk.records) {
    for (size_t i = 0; i < builders_.size(); ++i) {
      if (columns.wanted[i]) builders_[i].emplace(chunk);
    }
  }

  Batch run(size_t file) {
    if (!chunk_.marks || !split_scanned()) split_by_record();
    Batch batch{chunk_.records, {}, origins(file)};
    batch.columns.reserve(builders_.size());
    for (std::optional<CellBuilder>& builder : builders_) {
      if (builder && columns_.empty_is_null) builder->make_empty_null();
      batch.columns.push_back(builder ? builder->finish() : Column());
    }
    if (columns_.adds_record) batch.columns.push_back(whole_records());
    return batch;
  }

 private:
  uint32_t start_of(size_t row) const { return before_[row] + 1; }

  size_t tokenize(size_t row) {
    const size_t size = tokenizer_.read(chunk_.text.substr(start_of(row)));
    for (size_t i = 0; i < builders_.size(); ++i) {
      std::optional<CellBuilder>& builder = builders_[i];
      if (!builder) continue;
      if (i < tokenizer_.size()) {
        builder->set_cell(row, tokenizer_[i], tokenizer_.is_verbatim(i));
      } else if (columns_.empty_is_null) {
        builder->set_cell(row, {}, false);
      } else {
        builder->set_null(row);
      }
    }
    for (const auto& [field, message] : tokenizer_.faults()) {
      if (field < builders_.size()) errors_.add(row, message, columns_.names[field]);
    }
    return size;
  }

  void split_by_record() {
    for (size_t row = 0, position = 0; row < chunk_.records; ++row) {
      position += tokenizer_.skipped(chunk_.text.substr(position));
      before_[row] = position - 1;
      position += tokenize(row);
    }
  }

  // Finds where the records start, if each has `width` fields.
  bool find_even_records(const uint32_t* ends, size_t width) {
    const char* text = chunk_.text.data();
    uint32_t* before = before_.data();
    uint32_t last = ~uint32_t{0};
    for (size_t row = 0, rows = chunk_.records; row < rows; ++row) {
      while (is_line_end(text[last + 1])) ++last;
      before[row] = last;
      last = ends[(row * width) + width - 1];
      if (!is_line_end(text[last])) return false;
    }
    return true;
  }

  // Gives each record one end for each column, by dropping ends or repeating its last.
  Buffer even_out(const uint32_t* ends) {
    const std::string_view text = chunk_.text;
    const size_t width = builders_.size();
    Buffer even(chunk_.records * width * sizeof(uint32_t));
    auto* out = even.as<uint32_t>();
    for (size_t row = 0, position = 0; row < chunk_.records; ++row) {
      position += tokenizer_.skipped(text.substr(position));
      before_[row] = position - 1;
      size_t count = 0;
      for (; !is_line_end(text[position]); ++count) {
        position = *ends++;
        if (count < width) out[count] = position;
      }
      for (; count < width; ++count) out[count] = position;
      out += width;
      position += line_end_size(text.substr(position));
    }
    return even;
  }

  bool split_scanned() {
    const Scanner& scanner = *chunk_.reading->scanner;
    FieldEnds found = scanner.find_fields(chunk_);
    size_t width = found.count / chunk_.records;
    const bool is_even = found.count == chunk_.separators + chunk_.records && found.count % chunk_.records == 0 &&
                         width >= builders_.size() && find_even_records(found.offsets.as<uint32_t>(), width);
    if (!is_even) {
      if (!columns_.empty_is_null) return false;
      found.offsets = even_out(found.offsets.as<uint32_t>());
      width = builders_.size();
    }
    fill_cells(found.offsets.as<int32_t>(), width);
    mend_odd_quotes(found, is_even && !chunk_.reading->syntax.keeps_doubled_quotes ? width : 0);
    return true;
  }

  void fill_cells(const int32_t* ends, size_t width) {
    const Scanner& scanner = *chunk_.reading->scanner;
    const char* text = chunk_.text.data();
    if (!builders_.empty() && builders_[0]) {
      const Buffer pairs(chunk_.records * 2 * sizeof(int32_t));
      for (size_t row = 0, rows = chunk_.records; row < rows; ++row) {
        pairs.as<uint32_t>()[2 * row] = before_[row];
        pairs.as<int32_t>()[(2 * row) + 1] = ends[row * width];
      }
      builders_[0]->fill({text, pairs.as<int32_t>(), 2, scanner.quote}, scanner.set);
    }
    for (size_t i = 1; i < builders_.size(); ++i) {
      if (builders_[i]) builders_[i]->fill({text, ends + i - 1, width, scanner.quote}, scanner.set);
    }
  }

  // A cell whose odd quotes are all doubled ones is mended alone, if the records all have `width` fields and that is
  // not 0. Otherwise its record goes to the Tokenizer.
  void mend_odd_quotes(const FieldEnds& found, uint32_t width) {
    const char *text = chunk_.text.data(), quote = chunk_.reading->scanner->quote.value_or(0);
    const uint32_t* ends = found.offsets.as<uint32_t>();
    size_t tokenized = 0, done = 0;
    for (auto next = found.odd_quotes.begin(); next != found.odd_quotes.end();) {
      const auto first = next;
      bool are_doubled = width > 0;
      for (; next != found.odd_quotes.end() && next->field == first->field; ++next) {
        are_doubled &= text[next->offset] == quote;
      }
      if (first->offset < done) continue;
      if (!are_doubled) {
        while (tokenized + 1 < chunk_.records && start_of(tokenized + 1) <= first->offset) ++tokenized;
        done = start_of(tokenized) + tokenize(tokenized);
      } else if (const uint32_t row = first->field / width, i = first->field % width;
                 i < builders_.size() && builders_[i]) {
        const uint32_t before = i == 0 ? before_[row] : ends[first->field - 1];
        builders_[i]->set_without(row, text, before + 2, ends[first->field] - 1, {first, next});
      }
    }
  }

  Column whole_records() const {
    CellBuilder out(chunk_);
    for (size_t row = 0; row < chunk_.records; ++row) {
      const size_t next = row + 1 < chunk_.records ? start_of(row + 1) : chunk_.text.size();
      const std::string_view text = chunk_.text.substr(start_of(row), next - start_of(row));
      const size_t end = text.find_last_not_of("\r\n") + 1;
      out.set_cell(
          row, text.substr(0, text.ends_with(file_end) ? end - file_end.size() : end + line_end_size(text.substr(end))),
          true);
    }
    return out.finish();
  }

  Column origins(size_t file) const {
    ColumnBuilder<int64_t> out(chunk_.records);
    int64_t origin = make_origin(file, chunk_.first_line);
    if (!chunk_.record_lines.empty()) {
      for (size_t row = 0; row < chunk_.records; ++row) out.set(row, make_origin(file, chunk_.record_lines[row]));
    } else if (chunk_.lines == chunk_.records && chunk_.marks) {
      for (size_t row = 0, rows = chunk_.records; row < rows; ++row) out.set(row, origin++);
    } else {
      for (size_t row = 0, previous = 0; row < chunk_.records; previous = start_of(row++)) {
        origin += static_cast<int64_t>(count_line_ends(chunk_.text.substr(previous, start_of(row) - previous)));
        out.set(row, origin);
      }
    }
    return out.finish();
  }

  const Chunk& chunk_;
  const TextColumns& columns_;
  RowErrors& errors_;
  Tokenizer tokenizer_;
  std::vector<std::optional<CellBuilder>> builders_;
  std::vector<uint32_t> before_;  // The offset before each record, which wraps round for the first.
};

}  // namespace

Batch split(const Chunk& chunk, const TextColumns& columns, size_t file, RowErrors& errors) {
  if (const size_t valid = valid_utf8_size(chunk.text); valid < chunk.text.size()) {
    const size_t record = measure(*chunk.reading, chunk.text.substr(0, valid), SIZE_MAX).records;
    const uint64_t line = chunk.record_lines.empty() ? chunk.first_line + count_line_ends(chunk.text.substr(0, valid))
                                                     : chunk.record_lines[record];
    throw wrong_encoding(chunk.reading->name, line, "UTF-8");
  }
  return Splitter(chunk, columns, errors).run(file);
}

}  // namespace samovar::delimited
