#pragma once

#include "data/key_order.hpp"
#include "operators/join.hpp"
#include "operators/shape.hpp"

namespace samovar::joining {

// A stage that walks two sorted inputs side by side.
class MergeStage : public Stage, public Shaped {
 public:
  MergeStage(const Side& left, const Side& right, const ValueSettings& settings);

  void prepare(size_t input, Parcel& parcel, RowErrors& errors) const override;
  Shape shape() const override {
    return {.kind = Shape::Kind::Merge, .keys = {sides_[0].key, sides_[1].key}, .sorted_parts = sides_[0].key.size()};
  }

 protected:
  void mark_keys(std::span<ColumnSet> needed) const;

  const std::array<Side, 2> sides_;

 private:
  const std::array<Expr, 2> keys_;
};

struct KeyedBatch : Batch {
  Column keys;
};

// A position in one input of a MergeStage.
class MergeCursor {
 public:
  MergeCursor(Ports& ports, size_t input, const Schema& schema);

  // Reads the next batch if this one is used up. After the last there are no rows, and the columns are nulls.
  void refill();
  bool has_row() const { return row < batch.rows; }
  bool needs_refill() const { return !has_row() && !ended_; }
  const Text& key(RowIndex index) const { return keys_[index]; }
  const Text& last_key() const { return key(batch.rows - 1); }
  const Column& keys() const { return key_column_; }
  // The first row from the current one on that has another key, or the end of the batch.
  RowIndex end_of(const Text& wanted) const {
    RowIndex end = row;
    while (end < batch.rows && key(end) == wanted) ++end;
    return end;
  }

  // Where the rows with a key start and end, among those that are left of the batch.
  std::pair<RowIndex, RowIndex> rows_with(const Text& wanted) const;
  KeyedBatch take_until(RowIndex end);

  // Negative if the next row in the order of keys is the left's, and 0 if both have it. One must have a row.
  static int order(const MergeCursor& left, const MergeCursor& right) {
    if (!left.has_row() || !right.has_row()) return left.has_row() ? -1 : 1;
    return compare_keys(left.key(left.row), right.key(right.row));
  }

  Batch batch;
  RowIndex row = 0;

 private:
  Ports& ports_;
  size_t input_;
  const Schema& schema_;
  Column key_column_;
  ColumnView<Text> keys_{};
  bool ended_ = false;
};

// Each stream in the order of its key.
std::vector<Stream> sorted_inputs(Builder& builder, const Side& left, const Side& right);

}  // namespace samovar::joining
