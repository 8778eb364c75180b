#include <deque>

#include "base/buffer.hpp"
#include "base/strings.hpp"
#include "formats/excel/xlsx_cells.hpp"
#include "formats/excel/xlsx_package.hpp"
#include "formats/excel/xml_scanner.hpp"
#include "formats/little_endian.hpp"
#include "formats/utf8_check.hpp"

namespace samovar::excel {
namespace {

constexpr size_t piece_size = 512 << 10;

// Where the last element of that name starts, or 0.
size_t last_start(std::string_view xml, std::string_view name) {
  for (size_t at = xml.size(); at > 0 && (at = xml.rfind('<', at - 1)) != std::string_view::npos;) {
    const size_t end = xml.find_first_of(" \t\r\n>/<", at + 1);
    if (end == std::string_view::npos) continue;
    const std::string_view tag = xml.substr(at + 1, end - at - 1);
    if (tag.substr(tag.find(':') + 1) == name) return at;
  }
  return 0;
}

// Cuts a list of elements into pieces, which the workers parse while the next are unpacked.
class Pieces {
 public:
  using Parse = std::function<bool(std::string_view, SheetRows&)>;

  Pieces(std::unique_ptr<ByteSource> source, std::string_view element, const Workers& workers, Parse parse)
      : source_(std::move(source)), element_(element), workers_(workers), parse_(std::move(parse)) {}

  // Null at the end.
  std::shared_ptr<SheetRows> next() {
    if (is_complete_) {
      // The checksum is at the end.
      for (const Buffer rest(piece_size); source_->read(rest.data(), rest.size()) > 0;) {
      }
      return nullptr;
    }
    // The first piece comes alone, as it may be all that is wanted.
    const size_t ahead = std::exchange(has_started_, true) ? (2 * workers_.count) + 1 : 1;
    while (!has_ended_ && waiting_.size() < ahead) start_piece();
    if (waiting_.empty()) {
      throw is_too_long_ ? invalid("it has a row or text that is longer than the limit of {} MiB", longest_text >> 20)
                         : damaged_file();
    }
    const auto [piece, wait] = waiting_.front();
    waiting_.pop_front();
    wait();
    is_complete_ = piece->is_last;
    return piece->rows;
  }

 private:
  struct Piece {
    Buffer xml{piece_size};
    size_t size = 0;
    std::shared_ptr<SheetRows> rows = std::make_shared<SheetRows>();
    bool is_last = false;
  };

  void start_piece() {
    const auto piece = std::make_shared<Piece>();
    Buffer& xml = piece->xml;
    xml.grow(2 * carried_.size(), 0);
    size_t size = carried_.copy(xml.data(), carried_.size());
    while (piece->size == 0 && !has_ended_) {
      xml.grow(size + 1, size);
      for (size_t count = 0; size < xml.size() && !has_ended_; size += count) {
        count = source_->read(xml.data() + size, xml.size() - size);
        has_ended_ = count == 0;
      }
      piece->size = has_ended_ ? size : last_start({xml.data(), size}, element_);
      // What follows the list may be long, so this is an error only if the list does not end here.
      if (piece->size == 0 && size > longest_text) {
        has_ended_ = is_too_long_ = true;
        piece->size = std::min(std::string_view(xml.data(), size).rfind('<'), size);
      }
    }
    carried_.assign(xml.data() + piece->size, size - piece->size);
    std::function<void()> work = [piece, parse = parse_, may_be_cut = is_too_long_] {
      const Buffer own = std::move(piece->xml);
      const std::string_view text(own.data(), piece->size);
      if (valid_utf8_size(text) < text.size()) throw invalid("its text is not UTF-8");
      try {
        piece->is_last = parse(text, *piece->rows);
      } catch (const Error&) {
        if (!may_be_cut) throw;
        piece->rows->rows.clear();
      }
    };
    waiting_.emplace_back(piece, workers_.count > 0 ? workers_.start(std::move(work)) : std::move(work));
  }

  std::unique_ptr<ByteSource> source_;
  std::string_view element_;
  const Workers& workers_;
  Parse parse_;
  std::string carried_;
  std::deque<std::pair<std::shared_ptr<Piece>, std::function<void()>>> waiting_;
  bool has_started_ = false, has_ended_ = false, is_too_long_ = false, is_complete_ = false;
};

class XlsxReader final : public WorkbookReader {
 public:
  XlsxReader(const LocalFile& file, Workers workers) : package_(&file), workers_(std::move(workers)) {
    for (const Package::Sheet& sheet : package_.sheets) sheet_names.push_back(sheet.name);
    tables_->is_1904 = is_1904 = package_.is_1904;
    tables_->formats = formats;
    if (const std::string part = package_.part_of_type("styles"); package_.has(part)) read_styles(*package_.open(part));
    const std::string part = package_.part_of_type("sharedStrings");
    if (!package_.has(part)) return;
    Pieces pieces(package_.open(part), "si", workers_, parse_xlsx_texts);
    while (const std::shared_ptr<SheetRows> texts = pieces.next()) {
      for (const Cell& cell : std::exchange(texts->cells, {})) tables_->texts.push_back(cell.text);
      tables_->owners.push_back(texts);
    }
  }

  void read(size_t sheet, const Take& take) override {
    if (!package_.sheets[sheet].is_worksheet) return;
    Pieces pieces(
        package_.open(package_.sheets[sheet].part), "row", workers_,
        [tables = tables_](std::string_view xml, SheetRows& out) { return parse_xlsx_rows(xml, *tables, out); });
    uint32_t next = 0;
    while (const std::shared_ptr<SheetRows> piece = pieces.next()) {
      for (SheetRows::Row& row : piece->rows) {
        if (row.number == next_row_number) row.number = next;
        if (row.number < next) throw invalid("its row {} is out of order", row.number + 1);
        if (row.number >= most_rows) throw invalid("it has more than the {} rows that a sheet holds", most_rows);
        next = row.number + 1;
      }
      piece->shared_texts = tables_;
      if (!take(piece)) return;
    }
  }

 private:
  void read_styles(ByteSource& source) {
    const auto format_id = [](const XmlScanner& in) { return parse_integer(in.attribute("numFmtId")).value_or(0); };
    for (XmlScanner in(source); in.next() && !in.closes("cellXfs");) {
      if (in.opens("numFmt")) formats->define(format_id(in), in.attribute("formatCode"));
      if (in.opens("cellStyleXfs")) in.skip_element();
      if (in.opens("xf")) formats->add_style(format_id(in));
    }
  }

  const Package package_;
  const Workers workers_;
  std::shared_ptr<XlsxTables> tables_ = std::make_shared<XlsxTables>();
};

}  // namespace

std::unique_ptr<WorkbookReader> read_xlsx(const LocalFile& file, const Workers& workers) {
  return std::make_unique<XlsxReader>(file, workers);
}

}  // namespace samovar::excel
