#pragma once

#include "clover/metadata.hpp"
#include "operators/read_files.hpp"

// The files of CLOVER_WRITER: a header with a format version and the fields' types, then records. A record is its size
// in four bytes, highest first, and then for each field its size plus one, or 0 for null, and its bytes. The header may
// come again where a file was appended to. Files of Clover 2.3 have no header and other fields, and are read too.
namespace samovar::clover {

std::string data_file_header(const Metadata& metadata);
// The bytes of each record.
Expr data_file_record(const Metadata& metadata);

// Gives a column for each field, in its own type.
ReadFile read_data_file(const Metadata& metadata);

}  // namespace samovar::clover
