#include "operators/join/cross_product.hpp"

#include "operators/join.hpp"

namespace samovar {
namespace joining {

Batch pairs_of(const Batch& left, std::span<const RowIndex> left_rows, const Batch& right,
               std::span<const RowIndex> right_rows) {
  Batch pairs = left.select(left_rows);
  for (const Column& column : right.columns) pairs.columns.push_back(gather(column, right_rows));
  return pairs;
}

CrossProduct::CrossProduct(RowLayout right, Ports& ports)
    : ports_(ports), spool_(std::make_shared<Spool>(std::move(right), ports.run().memory, ports.run().spill_folder)) {}

void CrossProduct::add_right(Batch rows) {
  // Each waiting batch may keep a whole buffer of its file alive.
  constexpr size_t most_waiting = 16;
  waiting_rows_ += rows.rows;
  waiting_.push_back(std::move(rows));
  if (waiting_rows_ > ports_.run().batch_rows) return spool_waiting();
  if (waiting_.size() < most_waiting) return;
  const size_t index = spool_->append(concatenate(waiting_));
  waiting_ = {spool_->take(index)};
}

void CrossProduct::spool_waiting() {
  if (!waiting_.empty()) spooled_.push_back(spool_->append(concatenate(std::exchange(waiting_, {}))));
  waiting_rows_ = 0;
}

void CrossProduct::emit_with(const Batch& left) {
  if (!spooled_.empty()) {
    spool_waiting();
    for (RowIndex row = 0; row < left.rows; ++row) {
      for (const size_t index : spooled_) {
        ports_.emit_later([spool = spool_, index, left, row](Output& output) {
          Batch& pairs = output.ports[0] = spool->read(index);
          pairs.columns.insert(pairs.columns.begin(), left.columns.begin(), left.columns.end());
          for (size_t i = 0; i < left.columns.size(); ++i) pairs.columns[i] = left.columns[i].constant_of(row);
          pairs.origins = left.origins.constant_of(row);
        });
      }
    }
    return;
  }
  if (waiting_.size() > 1) waiting_ = {concatenate(waiting_)};
  const size_t step = ports_.run().batch_rows, total = left.rows * waiting_rows_;
  for (size_t first = 0; first < total; first += step) {
    ports_.emit_later([left, right = waiting_.front(), first, count = std::min(step, total - first)](Output& output) {
      Selection left_rows(count), right_rows(count);
      for (size_t i = 0; i < count; ++i) {
        left_rows[i] = (first + i) / right.rows;
        right_rows[i] = (first + i) % right.rows;
      }
      output.ports[0] = pairs_of(left, left_rows, right, right_rows);
    });
  }
}

}  // namespace joining

namespace {

class CrossJoin final : public Stage {
 public:
  explicit CrossJoin(std::vector<Type> right_types) : right_types_(std::move(right_types)) {}

  std::string describe() const override { return "pair every row with every row"; }

  void prune(std::span<const ColumnSet> wanted, std::span<ColumnSet> needed) override {
    joining::split_wanted(wanted[0], needed);
  }

  void run(Ports& ports) override {
    joining::CrossProduct product(RowLayout{right_types_}, ports);
    while (auto right = ports.read(1)) product.add_right(*std::move(right));
    while (const auto left = ports.read(0)) product.emit_with(*left);
  }

 private:
  std::vector<Type> right_types_;
};

}  // namespace

void joining::split_wanted(const ColumnSet& wanted, std::span<ColumnSet> needed) {
  auto next = wanted.begin();
  for (ColumnSet& side : needed) {
    for (auto&& column : side) column = *next++;
  }
}

Schema joined_schema(Schema left, const Schema& right) {
  for (const Field& field : right) left.append(field);
  return left;
}

Stream cross_join(Builder& builder, const Stream& left, const Stream& right) {
  Stream output = builder.add(std::make_unique<CrossJoin>(right.schema.storage_types()), {left, right},
                              joined_schema(left.schema, right.schema));
  output.order = left.order;
  output.has_no_rows = left.has_no_rows || right.has_no_rows;
  return output;
}

}  // namespace samovar
