#include "operators/reservoir.hpp"

#include "data/column_builder.hpp"
#include "expr/functions/logic.hpp"
#include "operators/neighbours.hpp"
#include "operators/project.hpp"
#include "operators/route.hpp"
#include "operators/sort.hpp"

namespace samovar {
namespace {

// Adds the slot of the reservoir that each row takes, or null.
class ChooseSlots final : public Stage {
 public:
  ChooseSlots(int64_t size, std::function<double()> random) : size_(size), random_(std::move(random)) {}

  std::string describe() const override { return fmt::format("deal rows to {} slots at random", size_); }

  void prune(std::span<const ColumnSet> wanted, std::span<ColumnSet> needed) override {
    std::copy_n(wanted[0].begin(), needed[0].size(), needed[0].begin());
  }

  void run(Ports& ports) override {
    const auto size = static_cast<double>(size_);
    int64_t seen = 0;
    while (auto parcel = ports.read()) {
      ColumnBuilder<int64_t> slots(parcel->rows);
      for (size_t row = 0; row < parcel->rows; ++row, ++seen) {
        if (seen < size_) {
          slots.set(row, seen);
        } else if (random_() < size / static_cast<double>(seen)) {
          slots.set(row, static_cast<int64_t>(size * random_()));
        } else {
          slots.set_null(row);
        }
      }
      parcel->columns.push_back(slots.finish());
      ports.emit(*std::move(parcel));
    }
  }

 private:
  int64_t size_;
  std::function<double()> random_;
};

}  // namespace

// The last row that each slot got is found by sorting, so a large sample spills.
Stream reservoir_sample(Builder& builder, const Stream& input, int64_t size, std::function<double()> random) {
  Schema schema = input.schema;
  const ColumnIndex slot = schema.append({"slot", Type::Integer});
  const Key key{{column_at(schema, slot)}};
  Stream rows = builder.add(std::make_unique<ChooseSlots>(size, std::move(random)), {input}, schema);
  rows = filter(builder, rows, fn::is_false(fn::is_null(key.front().value)));
  rows = append_run_end(builder, sort(builder, rows, key), key, "is_last");
  rows = filter(builder, rows, column_at(rows.schema, slot + 1));
  Fields fields(rows.schema, builder.settings());
  fields.keep_first(slot);
  return project(builder, rows, fields);
}

}  // namespace samovar
