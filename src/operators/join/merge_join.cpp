#include "operators/join/cross_product.hpp"
#include "operators/join/merge_cursor.hpp"
#include "operators/sort.hpp"

namespace samovar {
namespace {

using joining::MergeCursor;

// The stage only lists the pairs; the pool builds them.
class Walk {
 public:
  Walk(const std::array<Side, 2>& sides, Ports& ports)
      : sides_(sides),
        ports_(ports),
        left_(ports, 0, sides[0].stream.schema),
        right_(ports, 1, sides[1].stream.schema) {}

  void run() {
    while (left_.has_row() || right_.has_row()) {
      const int order = MergeCursor::order(left_, right_);
      if (order == 0) {
        match();
      } else if (order < 0) {
        if (sides_[0].keeps_unmatched) add(left_.row, no_row);
        ++left_.row;
      } else {
        if (sides_[1].keeps_unmatched) add(no_row, right_.row);
        ++right_.row;
      }
      if (left_.needs_refill() || right_.needs_refill()) refill();
    }
  }

 private:
  void add(RowIndex left_row, RowIndex right_row) {
    left_rows_.push_back(left_row);
    right_rows_.push_back(right_row);
    if (left_rows_.size() == batch_rows_) flush();
  }

  void flush() {
    if (left_rows_.empty()) return;
    ports_.emit_later([left = left_.batch, left_rows = left_rows_, right = right_.batch, right_rows = right_rows_](
                          Output& output) { output.ports[0] = joining::pairs_of(left, left_rows, right, right_rows); });
    left_rows_.clear();
    right_rows_.clear();
  }

  void refill() {
    flush();
    left_.refill();
    right_.refill();
  }

  void match() {
    const Text& key = right_.key(right_.row);
    const RowIndex end = right_.end_of(key);
    if (end == right_.batch.rows) return match_across_batches();
    while (left_.has_row() && left_.key(left_.row) == key) {
      for (RowIndex row = right_.row; row < end; ++row) add(left_.row, row);
      if (++left_.row == left_.batch.rows) refill();
    }
    right_.row = end;
  }

  void match_across_batches() {
    flush();
    const Column key = right_.keys().constant_of(right_.row);
    const auto each_part = [&](MergeCursor& side, const auto& use) {
      for (RowIndex end = 0; (end = side.end_of(key.view<Text>()[0])) > side.row; side.refill()) {
        use(side.batch.slice(side.row, end - side.row));
        side.row = end;
      }
    };
    joining::CrossProduct product(RowLayout(sides_[1].stream.schema.storage_types()), ports_);
    each_part(right_, [&](const Batch& rows) { product.add_right(rows); });
    each_part(left_, [&](const Batch& rows) { product.emit_with(rows); });
  }

  const std::array<Side, 2>& sides_;
  Ports& ports_;
  const size_t batch_rows_ = ports_.run().batch_rows;
  MergeCursor left_, right_;
  Selection left_rows_, right_rows_;
};

class MergeJoin final : public joining::MergeStage {
 public:
  using MergeStage::MergeStage;

  std::string describe() const override {
    return fmt::format("merge where {} = {}", samovar::describe(sides_[0].key), samovar::describe(sides_[1].key));
  }

  void prune(std::span<const ColumnSet> wanted, std::span<ColumnSet> needed) override {
    joining::split_wanted(wanted[0], needed);
    mark_keys(needed);
  }

  void run(Ports& ports) override { Walk(sides_, ports).run(); }
};

}  // namespace

Stream merge_join(Builder& builder, const Side& left, const Side& right) {
  const std::vector<Stream> inputs = joining::sorted_inputs(builder, left, right);
  Stream output = builder.add(std::make_unique<MergeJoin>(left, right, builder.settings()), inputs,
                              joined_schema(left.stream.schema, right.stream.schema));
  if (!right.keeps_unmatched) output.order = order_of(left.key);
  return output;
}

}  // namespace samovar
