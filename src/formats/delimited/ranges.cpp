#include "formats/delimited/ranges.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/strings.hpp"

namespace samovar::delimited {
namespace {

// Those in which a CR or an LF is always that one byte, and no line depends on the lines before it.
bool has_plain_line_ends(const std::string& charset) {
  static constexpr std::array families = {"ascii",    "big5",        "cp125",       "cp93",        "cp95",
                                          "euc",      "gb",          "iso-8859",    "iso8859",     "koi8",
                                          "latin",    "ms93",        "ms95",        "shift_jis",   "sjis",
                                          "us-ascii", "windows-125", "windows-31j", "windows-874", "windows-9"};
  const std::string name = fold_case(charset);
  // These among the code pages are EBCDIC.
  if (name == "cp930" || name == "cp933" || name == "cp935" || name == "cp937" || name == "cp939") return false;
  return is_utf8(charset) || std::ranges::any_of(families, [&](const char* start) { return name.starts_with(start); });
}

bool ends_records_with_lines(const Syntax& syntax) {
  const auto are_line_ends = [](const std::vector<std::string>& ends) {
    return std::ranges::all_of(ends, [](const std::string& end) { return end == "\n" || end == file_end; });
  };
  return syntax.widths.empty() && !syntax.has_literal_ends && !syntax.merges_ends &&
         are_line_ends(syntax.record_ends) && (syntax.field_ends.empty() || are_line_ends(syntax.field_ends.back()));
}

}  // namespace

uint64_t after_line_ends(const LocalFile& file, uint64_t from, uint64_t count) {
  const uint64_t size = file.stored_size().value_or(0);
  std::string piece;
  while (count > 0 && from < size) {
    // One byte more, to see the second half of a CRLF.
    const size_t length = std::min<uint64_t>(size - from, count == 1 ? size_t{4} << 10 : size_t{256} << 10);
    piece.resize(std::min<uint64_t>(size - from, length + 1));
    file.read_at(from, piece.data(), piece.size());
    size_t at = 0;
    while (count > 0 && at < length) {
      const size_t end = line_end_size(std::string_view(piece).substr(at));
      count -= end > 0 ? 1 : 0;
      at += std::max<size_t>(end, 1);
    }
    from += at;
  }
  return std::min(from, size);
}

std::optional<std::string> charset_for_ranges(const LocalFile& file, const std::string& declared,
                                              const Syntax& syntax) {
  std::string start(std::min<uint64_t>(file.stored_size().value_or(0), 3), '\0');
  file.read_at(0, start.data(), start.size());
  const bool is_wide = start.starts_with("\xFF\xFE") || start.starts_with("\xFE\xFF") || start.starts_with('\0');
  std::string charset = start == "\xEF\xBB\xBF" ? "UTF-8" : declared;
  if (is_wide || !has_plain_line_ends(charset) || !ends_records_with_lines(syntax)) return std::nullopt;
  return charset;
}

// A line end is put before the range, so that its first bytes cannot pass for a byte order mark.
RangeRecords::RangeRecords(const LocalFile& file, const Range& range, const std::string& charset,
                           const Reading& reading, size_t read_size)
    : file_(file),
      begin_(range.begin),
      end_(std::max(begin_, std::min(range.end, file.stored_size().value_or(0)))),
      position_(begin_),
      owes_line_end_(begin_ > 0),
      reader_(*this, reading.name, charset, reading.syntax, read_size, range.first_line - (begin_ > 0 ? 1 : 0)) {
  if (begin_ > 0) reader_.skip(reader_.peek_lines(1).size());
}

size_t RangeRecords::read(char* out, size_t capacity) {
  if (std::exchange(owes_line_end_, false)) return std::string_view("\n").copy(out, 1);
  const size_t count = std::min<uint64_t>(capacity, end_ - position_);
  file_.read_at(position_, out, count);
  position_ += count;
  return count;
}

WholeRecords whole_records(const LocalFile& file, const Range& range, const std::string& charset, Reading reading) {
  constexpr size_t read_size = size_t{256} << 10;
  reading.syntax.needs_last_end = true;
  RangeRecords records(file, range, charset, reading, read_size);
  WholeRecords whole;
  try {
    uint64_t position = records.reader().position();
    while (const std::optional<Chunk> chunk = records.reader().next(read_size)) {
      whole.lines = chunk->first_line + chunk->lines - range.first_line;
      position = records.reader().position();
    }
    if (position == records.reader().position()) return {range.begin + *records.stored_size(), whole.lines};
  } catch (const Error& error) {
    if (error.kind != ErrorKind::Invalid) throw;
    whole.has_fault = records.stored_position() < records.stored_size();
  }
  whole.end = after_line_ends(file, range.begin, whole.lines);
  return whole;
}

}  // namespace samovar::delimited
