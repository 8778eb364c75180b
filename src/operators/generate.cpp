#include "operators/generate.hpp"

#include <algorithm>

#include "data/column_builder.hpp"
#include "operators/shape.hpp"

namespace samovar {
namespace {

class FixedRows final : public Stage, public Shaped {
 public:
  explicit FixedRows(Batch rows) : rows_(std::move(rows)) {}

  std::string describe() const override { return fmt::format("generate {} rows", rows_.rows); }

  Shape shape() const override { return {waits ? Shape::Kind::Whole : Shape::Kind::Source}; }

  void prune(std::span<const ColumnSet> /*wanted*/, std::span<ColumnSet> /*needed*/) override {}

  void run(Ports& ports) override {
    if (waits) ports.read();
    const size_t most = ports.run().batch_rows;
    for (size_t first = 0; first < rows_.rows; first += most) {
      ports.emit(rows_.slice(first, std::min(most, rows_.rows - first)));
    }
  }

  bool waits = false;

 private:
  Batch rows_;
};

class EndlessRow final : public Stage {
 public:
  EndlessRow(std::vector<Column> row, const Ticks& ticks) : row_(std::move(row)), ticks_(ticks) {}

  std::string describe() const override { return fmt::format("generate a row every {} ms", ticks_.interval.count()); }

  void run(Ports& ports) override {
    using namespace std::chrono;
    Column previous(Type::Date);
    while (true) {
      const Date now{duration_cast<milliseconds>(system_clock::now().time_since_epoch()).count()};
      const Column time = constant_column(now);
      ports.emit(stamped(1, time, previous));
      previous = time;
      if (ticks_.interval.count() > 0) {
        ports.sleep(ticks_.interval);
      } else {
        ports.emit(stamped(ports.run().batch_rows, time, time));
      }
    }
  }

 private:
  Batch stamped(size_t rows, const Column& time, const Column& previous) const {
    Batch batch{rows, row_};
    if (ticks_.time) batch.columns[*ticks_.time] = time;
    if (ticks_.previous_time) batch.columns[*ticks_.previous_time] = previous;
    return batch;
  }

  std::vector<Column> row_;
  Ticks ticks_;
};

}  // namespace

Stream fixed_rows(Builder& builder, Schema schema, Batch rows) {
  return builder.add(std::make_unique<FixedRows>(std::move(rows)), {}, std::move(schema));
}

Stream repeated_row(Builder& builder, Schema schema, std::vector<Column> row, uint64_t count,
                    const std::optional<Stream>& after) {
  auto source = std::make_unique<FixedRows>(Batch{count, std::move(row)});
  source->waits = after.has_value();
  return builder.add(std::move(source), after ? std::vector{*after} : std::vector<Stream>(), std::move(schema));
}

Stream endless_row(Builder& builder, Schema schema, std::vector<Column> row, const Ticks& ticks) {
  Stream stream = builder.add(std::make_unique<EndlessRow>(std::move(row), ticks), {}, std::move(schema));
  stream.endless = true;
  return stream;
}

}  // namespace samovar
