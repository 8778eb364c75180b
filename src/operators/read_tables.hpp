#pragma once

#include "formats/arrow/module.hpp"
#include "operators/declared_fields.hpp"
#include "operators/read_files.hpp"

// Parquet and Arrow files, which hold their own columns and types.
namespace samovar {

// The columns of a local or remote file, then the partition keys on `folders`, a part of its path.
std::vector<DeclaredField> fields_of_table(const RunContext& run, const std::string& path, std::string_view folders,
                                           arrow_module::FileFormat format);

// Each field is a column of each file, or else a partition key of its path. Columns that nothing wants are not read.
Stream read_tables(Builder& builder, InputFiles files, std::vector<DeclaredField> fields,
                   arrow_module::FileFormat format);

}  // namespace samovar
