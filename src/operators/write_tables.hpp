#pragma once

#include "formats/arrow/module.hpp"
#include "formats/arrow/types.hpp"
#include "operators/output_files.hpp"
#include "operators/project.hpp"

namespace samovar {

struct TableOutput {
  OutputFiles files;  // With partition keys, its path is the folder above theirs.
  arrow_module::FileOptions options;
  bool replaces = true;
  std::vector<ArrowField> columns;
  std::vector<Expr> values;  // One for each column, in the type that it is exported from.
  std::vector<Operand> partition_keys;
};

// Writes a Parquet or Arrow file, or one in each partition folder that gets rows, and passes the rows on.
Stream write_tables(Builder& builder, const Stream& input, TableOutput output);

}  // namespace samovar
