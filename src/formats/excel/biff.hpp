#pragma once

#include <span>
#include <vector>

#include "base/local_file.hpp"
#include "formats/excel/cell.hpp"
#include "formats/little_endian.hpp"

// The records of an .xls workbook: BIFF8, as [MS-XLS] describes it and under its names.
namespace samovar::excel::biff {

enum Id : uint16_t {
  Formula = 0x06,
  Eof = 0x0A,
  Protect = 0x12,
  Password = 0x13,

  Date1904 = 0x22,
  FilePass = 0x2F,
  Font = 0x31,
  Continue = 0x3C,
  Window1 = 0x3D,
  CodePage = 0x42,
  DefColWidth = 0x55,

  ColInfo = 0x7D,
  BoundSheet = 0x85,
  MulRk = 0xBD,
  MulBlank = 0xBE,
  ObProj = 0xD3,
  SxStreamId = 0xD5,
  RString = 0xD6,
  DbCell = 0xD7,
  Xf = 0xE0,
  MergeCells = 0xE5,
  MsoDrawing = 0xEC,
  Sst = 0xFC,
  LabelSst = 0xFD,
  ExtSst = 0xFF,
  RrTabId = 0x13D,
  DVal = 0x1B2,
  SupBook = 0x1AE,

  HLink = 0x1B8,
  RecalcId = 0x1C1,
  Dimensions = 0x200,
  Blank = 0x201,
  Number = 0x203,
  Label = 0x204,
  BoolErr = 0x205,
  String = 0x207,
  Row = 0x208,
  Index = 0x20B,
  Array = 0x221,
  Table = 0x236,
  Window2 = 0x23E,
  Rk = 0x27E,
  Style = 0x293,
  Format = 0x41E,
  ShrFmla = 0x4BC,
  Bof = 0x809,
  XfCrc = 0x87C,
};

constexpr size_t largest_record = 8224;

struct Record {
  uint16_t id;
  std::string_view data;
};
using Records = std::vector<Record>;

void append(std::string& out, uint16_t id, std::string_view data);

struct Sheet {
  std::string name;
  uint8_t visibility = 0, type = 0;  // 0 is a visible worksheet.
  size_t offset = 0;
};

// The records refer to `stream`.
struct Book {
  // Without `charset`, which serves where the file names none, a workbook of Excel 95 is refused.
  explicit Book(LocalFile& file, const std::string& charset = {});
  explicit Book(std::string bytes, const std::string& charset = {});
  Book(const Book&) = delete;

  // From a Bof to its Eof, with those of embedded charts between.
  Records records_at(size_t offset) const;

  const std::string stream;
  Records globals;
  std::vector<Sheet> sheets;
  bool is_1904 = false;
  std::string old_charset;  // Of the texts of Excel 95. Empty in later workbooks.
};

// Reads a record together with the Continue records after it.
class Reader {
 public:
  explicit Reader(std::span<const Record> from, std::string_view old_charset = {})
      : records_(from), now_{from.front().data}, old_charset_(old_charset) {}

  // The current record's unread bytes, or else the next one's.
  Unpacker& bytes();
  bool at_end();
  // Reads the flags and the characters that follow a string's length.
  void read_text(size_t length, std::string& out);

 private:
  void skip(size_t size);

  std::span<const Record> records_;
  Unpacker now_;
  std::string_view old_charset_;
};

// A string's length in 1 or 2 bytes, its flags and its characters.
std::string packed_text(std::string_view text, size_t length_bytes);

// Calls `visit(row, column, style, id, value)` for each cell of a record, where the cells of MulRk and MulBlank count
// as Rk and Blank. False for a record of another kind.
template <class Visitor>
bool for_each_cell(const Record& record, const Visitor& visit) {
  switch (record.id) {
    case Formula:
    case MulRk:
    case MulBlank:
    case RString:
    case LabelSst:
    case Blank:
    case Number:
    case Label:
    case BoolErr:
    case Rk:
      break;
    default:
      return false;
  }
  Unpacker in{record.data};
  const uint32_t row = in.u16();
  uint32_t column = in.u16();
  const uint16_t id = record.id == MulRk ? uint16_t{Rk} : record.id == MulBlank ? uint16_t{Blank} : record.id;
  do {
    const uint32_t style = in.u16();
    visit(row, column++, style, id, in.raw(id == record.id ? in.rest.size() : id == Rk ? 4 : 0));
  } while (in.rest.size() > 2);
  return true;
}

}  // namespace samovar::excel::biff
