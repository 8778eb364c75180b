#include "formats/delimited/line_selection.hpp"

#include "formats/delimited/tokenizer.hpp"

namespace samovar::delimited {
namespace {

std::string_view without_end(const Chunk& line) {
  return line.text.substr(0, line.text.size() - (line.text.ends_with("\r\n") ? 2 : 1));
}

}  // namespace

LineSelection::LineSelection(RecordReader& reader, const LineRules& rules, size_t header_lines)
    : reader_(reader), rules_(rules), reading_(reader.reading()), header_lines_(header_lines) {
  // A row may be wrapped inside quotes.
  if (rules.wraps > 0) reader.set_syntax({.keeps_empty_lines = reading_->syntax.keeps_empty_lines});
}

std::optional<Chunk> LineSelection::next_kept() {
  using enum LineRules::Verdict;
  while (!has_ended_) {
    std::optional<Chunk> line = reader_.next(1);
    LineRules::Verdict verdict = line ? Keep : EndFile;
    if (line && rules_.filter) verdict = rules_.filter(without_end(*line));
    if (verdict == Keep) return line;
    has_ended_ = verdict == EndFile;
  }
  return std::nullopt;
}

std::optional<Chunk> LineSelection::next_before_footer() {
  if (rules_.page_rows > 0 || rules_.footer == 0) return next_kept();
  while (held_.size() <= rules_.footer) {
    std::optional<Chunk> line = next_kept();
    if (!line) return std::nullopt;
    held_.push_back(*std::move(line));
  }
  Chunk line = std::move(held_.front());
  held_.pop_front();
  return line;
}

std::optional<Chunk> LineSelection::next(size_t most_records, size_t most_bytes) {
  if (rules_.keeps_every_line()) return reader_.next(most_records, most_bytes);
  constexpr size_t enough = size_t{256} << 10;
  std::string text;
  std::vector<uint64_t> lines;
  while (lines.size() < most_records && text.size() < enough && (lines.empty() || reader_.has_text_at_hand())) {
    if (rules_.page_rows > 0 && rows_on_page_++ == rules_.page_rows) {
      for (size_t i = 0; i < rules_.footer + header_lines_ && next_kept();) ++i;
      rows_on_page_ = 1;
    }
    std::optional<Chunk> line = next_before_footer();
    if (!line) break;
    lines.push_back(line->first_line);
    const size_t begin = text.size();
    text += without_end(*line);
    for (size_t i = 0; i < rules_.wraps && (line = next_before_footer()); ++i) {
      text += without_end(*line);
      if (text.size() - begin > RecordReader::longest_record)
        throw unfinished_record(*reading_, lines.back(), text.substr(begin));
    }
    text += '\n';
    if (rules_.wraps > 0 && Tokenizer(reading_->syntax).read(std::string_view(text).substr(begin)) == 0) {
      throw unfinished_record(*reading_, lines.back(), text.substr(begin));
    }
  }
  if (lines.empty()) return std::nullopt;
  auto buffer = std::make_shared<Buffer>(text.size());
  text.copy(buffer->data(), text.size());
  return Chunk{
      measure(*reading_, buffer->view(), lines.size()), reading_, buffer, buffer->view(), lines.front(), lines};
}

}  // namespace samovar::delimited
