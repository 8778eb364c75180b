#include "formats/delimited/tokenizer.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "formats/text_decoder.hpp"

namespace samovar::delimited {

Tokenizer::Tokenizer(const Syntax& syntax) : syntax_(syntax) {
  const auto mark = [this](std::string_view token) {
    if (!token.empty()) is_special_[static_cast<uint8_t>(token.front())] = true;
  };
  for (const std::string& token : {syntax.separator, syntax.quote, syntax.escape}) mark(token);
  for (const auto& ends : syntax.field_ends) std::ranges::for_each(ends, mark);
  mark("\n");
  mark("\r");
}

size_t Tokenizer::skipped(std::string_view text) const {
  return syntax_.keeps_empty_lines ? 0 : std::ranges::find_if_not(text, is_line_end) - text.begin();
}

std::string_view Tokenizer::operator[](size_t field) const {
  const Cell& cell = cells_[field];
  return {(cell.is_rewritten ? rewritten_.data() : text_.data()) + cell.begin, cell.size};
}

bool Tokenizer::is_at(std::string_view token, size_t position) const {
  return !token.empty() && position < text_.size() && text_[position] == token.front() &&
         (token.size() == 1 || text_.substr(position).starts_with(token));
}

bool Tokenizer::seek_special() {
  size_t position = position_;
  while (position < text_.size() && !is_special_[static_cast<uint8_t>(text_[position])]) ++position;
  position_ = position;
  return position < text_.size();
}

Tokenizer::FieldEnd Tokenizer::end_at(size_t position) const {
  const size_t line_end = line_end_size(text_.substr(position));
  if (syntax_.field_ends.empty()) {
    if (line_end > 0) return {line_end, true};
    return {is_at(syntax_.separator, position) ? syntax_.separator.size() : 0};
  }
  size_t longest = 0;
  for (const std::string& end : syntax_.field_ends[cells_.size()]) {
    if (end == "\n" ? line_end > 0 : is_at(end, position))
      longest = std::max(longest, end == "\n" ? line_end : end.size());
  }
  return {longest, cells_.size() + 1 == syntax_.field_ends.size()};
}

// Leaves the next `size` bytes out of the value.
void Tokenizer::drop(size_t size) {
  rewritten_ += text_.substr(value_begin_, position_ - value_begin_);
  value_begin_ = position_ += size;
  has_dropped_ = true;
}

Tokenizer::Cell Tokenizer::finish_value() {
  if (!has_dropped_) return {value_begin_, position_ - value_begin_};
  drop(0);
  return {rewritten_begin_, rewritten_.size() - rewritten_begin_, true};
}

bool Tokenizer::skip_escaped(std::string_view token) {
  const std::string_view escape = syntax_.escape;
  if (escape == syntax_.quote || !is_at(escape, position_)) return false;
  if (!is_at(token, position_ + escape.size())) token = escape;
  if (!is_at(token, position_ + escape.size())) return false;
  drop(escape.size());
  position_ += token.size();
  return true;
}

// Stops at the closing quote.
bool Tokenizer::read_quoted() {
  const std::string_view quote = syntax_.quote;
  value_begin_ = position_ += quote.size();
  while (seek_special()) {
    if (skip_escaped(quote)) continue;
    if (!is_at(quote, position_)) {
      ++position_;
    } else if (is_at(quote, position_ + quote.size())) {
      if (!syntax_.keeps_doubled_quotes) drop(quote.size());
      position_ += quote.size() * (syntax_.keeps_doubled_quotes ? 2 : 1);
    } else {
      return true;
    }
  }
  is_inside_quotes_ = true;
  return false;
}

// Stops at the field's end.
Tokenizer::FieldEnd Tokenizer::read_bare() {
  while (seek_special()) {
    if (const FieldEnd end = end_at(position_); end.size > 0) return end;
    if (!skip_escaped(syntax_.separator)) ++position_;
  }
  return {};
}

Tokenizer::FieldEnd Tokenizer::read_field() {
  const size_t begin = value_begin_ = position_;
  rewritten_begin_ = rewritten_.size();
  has_dropped_ = false;
  if (!is_at(syntax_.quote, position_)) {
    const FieldEnd end = read_bare();
    cells_.push_back(finish_value());
    return end;
  }
  if (!read_quoted()) return {};
  const Cell cell = finish_value();
  const size_t closed = position_ += syntax_.quote.size();
  const FieldEnd end = read_bare();
  if (text_.substr(closed, position_ - closed).find_first_not_of(" \t") != std::string_view::npos) {
    const std::string value = shown(text_.substr(begin, position_ - begin));
    faults_.push_back(
        {cells_.size(), value + " has text after its closing quote; a quote inside quotes is written twice"});
  }
  cells_.push_back(cell);
  return end;
}

// Where only its own end ends a field, a line that lacks fields swallows the start of the next one.
void Tokenizer::check_joined_lines() {
  if (size() < 2 || !is_verbatim(size() - 1)) return;
  const std::string_view last = (*this)[size() - 1];
  const bool is_quoted = text_.substr(0, cells_.back().begin).ends_with(syntax_.quote) && !syntax_.quote.empty();
  const std::string& separator = syntax_.field_ends[size() - 2].front();
  if (is_quoted || syntax_.field_ends.back().front() != "\n" || last.find(separator) == std::string_view::npos) return;
  for (size_t field = 0; field + 1 < size(); ++field) {
    if (syntax_.field_ends[field].front() == "\n" || count_line_ends((*this)[field]) == 0) continue;
    faults_.push_back({field, fmt::format("the line ends here, after {} of its {} fields", field + 1, size())});
    return;
  }
}

size_t Tokenizer::read(std::string_view text) {
  text_ = text;
  position_ = 0;
  is_inside_quotes_ = false;
  rewritten_.clear();
  cells_.clear();
  faults_.clear();
  for (FieldEnd end; !end.ends_record; position_ += end.size) {
    end = read_field();
    if (end.size == 0) return 0;
  }
  if (!syntax_.field_ends.empty()) check_joined_lines();
  return position_;
}

Extent Tokenizer::measure(std::string_view text, size_t most_records) {
  Extent extent;
  for (; extent.records < most_records; ++extent.records) {
    const size_t begin = extent.bytes + skipped(text.substr(extent.bytes));
    const size_t size = read(text.substr(begin));
    if (size == 0) break;
    extent.bytes = begin + size;
  }
  extent.lines = count_line_ends(text.substr(0, extent.bytes));
  return extent;
}

}  // namespace samovar::delimited
