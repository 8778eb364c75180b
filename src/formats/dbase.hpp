#pragma once

#include "base/byte_stream.hpp"
#include "expr/fields.hpp"

// dBase and FoxPro tables: a header, then records of one size whose first byte is "*" if they are deleted.
namespace samovar::dbase {

struct Column {
  std::string name;
  char type;
  size_t offset, width;
  int decimals;
  bool operator==(const Column&) const = default;
};

struct Header {
  std::vector<Column> columns;
  size_t record_size;
  uint64_t records;
  std::string charset;
  uint8_t code_page;
};

// Leaves `source` at the first record. Throws if it is no such table. Its text is in `charset`, or else in the
// Chinese, Japanese or Korean code page that it names, or else in ISO-8859-1.
Header read_header(ByteSource& source, const std::string& file, const std::string& charset);

// A column's value in each record. All numbers are of the type Number. A memo is null, and an unknown type throws.
Operand value_of(const Column& column, const Expr& record, const std::string& charset, const ValueSettings& settings);

}  // namespace samovar::dbase
