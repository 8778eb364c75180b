#pragma once

#include "engine/plan.hpp"
#include "expr/expression.hpp"

// Small stages whose result for a row depends on the rows before it.
namespace samovar {

// `first`, then one more in each row.
Column numbers_from(int64_t first, size_t rows);

// Appends each row's number, from 1.
Stream number_rows(Builder& builder, const Stream& input, Field field);

// `count` rows, after the first `skipped`.
Stream slice_rows(Builder& builder, const Stream& input, uint64_t skipped, uint64_t count);

// Replaces each null in these columns by the last value before it, perhaps only one from the same file.
Stream fill_down(Builder& builder, const Stream& input, std::vector<ColumnIndex> columns, bool by_file = false);

// A sink that runs `work`, which reads the input itself.
void add_sink(Builder& builder, const Stream& input, std::string description, Effects effects,
              std::function<void(Ports&)> work);

// Calls `visit` with each row of a batch and the texts that `values` give for it. A null is "".
void for_each_row(Ports& ports, const Batch& batch, const std::vector<Expr>& values,
                  const std::function<void(size_t row, const std::vector<std::string>& texts)>& visit);

}  // namespace samovar
