#pragma once

#include "expr/fields.hpp"
#include "formats/delimited/syntax.hpp"
#include "operators/input_files.hpp"

namespace samovar {

// Text files with a record on each line, or as `syntax` says.
struct TextFiles {
  // One of several readers that each take the records in their part of the bytes.
  struct Share {
    size_t number = 0, count = 1;
  };

  InputFiles files;
  std::string charset;
  delimited::Syntax syntax;
  size_t header_records = 0;
  std::vector<Field> columns;  // As they are declared. All are read as text.
  std::vector<FileField> file_fields;
  bool empty_is_null = true;
  Share share;

  // What is read: the text of `columns`, then `file_fields`, then the record's number in its file, from 1.
  Schema raw_schema() const;
};

// Each record as `fields`, which started from raw_schema(). A rejected row has nulls where it failed.
Stream read_text_files(Builder& builder, TextFiles input, const Fields& fields);

}  // namespace samovar
