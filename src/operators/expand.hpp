#pragma once

#include "engine/plan.hpp"
#include "expr/expression.hpp"

// Turns each row into any number of rows. They leave in batches of the usual size, however many one row gives.
namespace samovar {

// Some consecutive output rows of one input batch.
struct Piece {
  uint64_t first;               // How many come before these.
  Selection rows;               // For each, the input row that it comes from,
  std::vector<int64_t> places;  // and which of that row's it is, from 0.
};

Column places_of(const Piece& piece);

struct ExpandedBatch {
  std::vector<uint64_t> counts;                               // For each input row.
  std::function<std::vector<Column>(const Piece&)> added_to;  // Called on many threads at once.
};

struct Expansion {
  std::string description;
  std::vector<Expr> arguments;
  std::vector<Field> added;
  // Called on many threads at once. A row that fails, here or in an argument, ends the run.
  std::function<ExpandedBatch(std::span<const Column> arguments, size_t rows, RowErrors& errors)> plan;
};

// The output has the input's fields, then the added ones.
Stream expand(Builder& builder, const Stream& input, Expansion expansion);

// Each row as many times as an integer says, followed by a field that numbers its repeats from 0.
Stream repeat_rows(Builder& builder, const Stream& input, Expr times);

}  // namespace samovar
