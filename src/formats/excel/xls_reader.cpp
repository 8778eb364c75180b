#include <algorithm>

#include "formats/excel/biff.hpp"
#include "formats/excel/workbook_reader.hpp"

namespace samovar::excel {
namespace {

using namespace biff;

double packed_number(uint32_t bits) {
  const double number =
      (bits & 2) != 0 ? static_cast<int32_t>(bits) >> 2 : std::bit_cast<double>(uint64_t{bits & ~3U} << 32);
  return (bits & 1) != 0 ? number / 100 : number;
}

class XlsReader final : public WorkbookReader {
 public:
  XlsReader(LocalFile& file, const std::string& charset) : book_(file, charset) {
    is_xls = true;
    is_1904 = book_.is_1904;
    for (const Sheet& sheet : book_.sheets) sheet_names.push_back(sheet.name);
    for (auto record = book_.globals.begin(); record != book_.globals.end(); ++record) {
      Reader in({record, book_.globals.end()}, book_.old_charset);
      if (record->id == Sst) read_strings(in);
      if (record->id != Format) continue;
      const uint16_t id = in.bytes().u16();
      std::string code;
      in.read_text(book_.old_charset.empty() ? in.bytes().u16() : in.bytes().u8(), code);
      formats->define(id, code);
    }
    for (const Record& record : book_.globals) {
      if (record.id == Xf) formats->add_style(Unpacker{record.data}.skip(2).u16());
    }
  }

  void read(size_t sheet, const Take& take) override {
    if (book_.sheets[sheet].type != 0) return;
    const auto out = std::make_shared<SheetRows>();
    out->shared_texts = strings_;
    // The records may come in any order.
    std::map<uint32_t, std::vector<Cell>> rows;
    const Records records = book_.records_at(book_.sheets[sheet].offset);
    int depth = 0;
    for (auto record = records.begin(); record != records.end(); ++record) {
      depth += record->id == Bof ? 1 : record->id == Eof ? -1 : 0;
      if (depth > 1) continue;
      if (record->id == Row) rows[Unpacker{record->data}.u16()];
      for_each_cell(*record, [&](uint32_t row, uint32_t column, uint32_t style, uint16_t id, std::string_view value) {
        Cell cell{.column = column, .style = style};
        read_value(id, {value}, {record, records.end()}, cell, *out);
        std::vector<Cell>& cells = rows[row];
        if (cell.kind != CellKind::Blank) cells.push_back(cell);
      });
    }
    for (auto row = rows.begin(); row != rows.end(); row = rows.erase(row)) {
      const auto first = static_cast<uint32_t>(out->cells.size());
      out->rows.push_back({row->first, first, first});
      for (const Cell& cell : row->second) out->add(cell);
    }
    take(out);
  }

 private:
  void read_strings(Reader& in) {
    in.bytes().skip(8);
    for (std::string text; !in.at_end(); text.clear()) {
      in.read_text(in.bytes().u16(), text);
      strings_->cells.push_back({.text = strings_->keep(text)});
    }
  }

  // `skipped` bytes precede the text in the first of `records`.
  void read_text(std::span<const Record> records, size_t skipped, Cell& cell, SheetRows& out) const {
    Reader in(records, book_.old_charset);
    std::string text;
    in.read_text(in.bytes().skip(skipped).u16(), text);
    cell.kind = CellKind::Text;
    cell.text = out.keep(text);
  }

  static void set_boolean(Cell& cell, bool value) {
    cell.kind = CellKind::Boolean;
    cell.number = value ? 1 : 0;
  }

  void read_value(uint16_t id, Unpacker value, std::span<const Record> records, Cell& cell, SheetRows& out) const {
    if (id == Number) set_number(cell, value.f64(), *formats, is_1904);
    if (id == Rk) set_number(cell, packed_number(value.u32()), *formats, is_1904);
    if (id == Label || id == RString) read_text(records, 6, cell, out);
    if (id == BoolErr && Unpacker(value).skip(1).u8() == 0) set_boolean(cell, value.u8() != 0);
    if (id == LabelSst) {
      const uint32_t index = value.u32();
      if (index >= strings_->cells.size()) throw damaged_file();
      cell.kind = CellKind::Text;
      cell.text = strings_->cells[index].text;
    }
    if (id != Formula) return;
    if (Unpacker(value).skip(6).u16() != 0xFFFF) return set_number(cell, value.f64(), *formats, is_1904);
    enum Result { InString, Boolean, Failure, EmptyText };
    const uint8_t result = value.u8();
    if (result == Boolean) set_boolean(cell, value.skip(1).u8() != 0);
    if (result == EmptyText) cell.kind = CellKind::Text;
    if (result != InString) return;
    const size_t next = records[1].id == ShrFmla || records[1].id == Array || records[1].id == Table ? 2 : 1;
    if (records[next].id == String) read_text(records.subspan(next), 0, cell, out);
  }

  const Book book_;
  std::shared_ptr<SheetRows> strings_ = std::make_shared<SheetRows>();
};

}  // namespace

std::unique_ptr<WorkbookReader> read_xls(LocalFile& file, const std::string& charset) {
  return std::make_unique<XlsReader>(file, charset);
}

}  // namespace samovar::excel
