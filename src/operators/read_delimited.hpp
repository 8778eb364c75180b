#pragma once

#include "formats/delimited/line_selection.hpp"
#include "operators/read_files.hpp"

namespace samovar {

// Text files with a record on each line, or as `syntax` says.
struct DelimitedText {
  std::string charset;
  delimited::Syntax syntax;
  std::vector<Field> fields;  // As they are declared. All are read as text.
  size_t header_records = 0;
  bool empty_is_null = true;
  delimited::LineRules lines;
  bool adds_record = false;  // One more column: the record as it stands in the file.
  bool limit_counts_headers = false;
  FileRows::Share share;

  // For FileRows::columns.
  std::vector<Field> columns() const;
};

// Throws for an unknown charset.
ReadFile read_delimited(const Builder& builder, DelimitedText text);

}  // namespace samovar
