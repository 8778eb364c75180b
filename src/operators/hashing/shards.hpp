#pragma once

#include "engine/operator.hpp"

// How an operator with a hash table uses several threads. Its keys are split by their hash into shards, each with a
// table of its own. It reads a round of batches, and then one task for each shard goes through that shard's rows, in
// their order. So the rows of one key are never handled at once or out of order.
namespace samovar::hashing {

// While the input is being read, the other half of the threads do that. Rows that were spilled have a `level` above 0.
size_t shard_count(const RunContext& run, size_t level);

// Which of `count` holders each key belongs to. Each `salt` gives a split that is independent of the others.
Selection holders_of(const Column& keys, size_t rows, size_t count, size_t salt = 0);

// A batch's rows by their holder.
class Deal {
 public:
  Deal(std::span<const RowIndex> holders, size_t count);
  // Among `count` shards.
  Deal(const Column& keys, size_t rows, size_t count) : Deal(holders_of(keys, rows, count), count) {}

  // Holder after holder.
  const Selection& rows() const { return rows_; }
  // Ascending.
  std::span<const RowIndex> rows_of(size_t holder) const;

 private:
  Selection rows_, ends_;
};

// As gather and Batch::select for ascending rows, at no cost if those are all.
Column some_of(const Column& column, size_t all, std::span<const RowIndex> rows);
Batch some_of(const Batch& batch, std::span<const RowIndex> rows);

using Round = std::vector<Parcel>;
// Gives an empty round at the end.
using Rounds = std::function<Round()>;

// The batches of an input that are waiting, or else the next one.
Rounds rounds_of(Ports& ports, size_t input);
// With each row's place in the stream as one more column.
Rounds with_places(Rounds rounds);

}  // namespace samovar::hashing
