#include "operators/expand.hpp"

#include <algorithm>

#include "data/column_builder.hpp"
#include "operators/route.hpp"
#include "operators/shape.hpp"

namespace samovar {
namespace {

class Expand final : public Stage, public Shaped {
 public:
  explicit Expand(Expansion expansion) : expansion_(std::move(expansion)) {}

  std::string describe() const override { return expansion_.description; }

  Shape shape() const override { return row_wise({expansion_.arguments}); }

  void prune(std::span<const ColumnSet> wanted, std::span<ColumnSet> needed) override {
    std::copy_n(wanted[0].begin(), needed[0].size(), needed[0].begin());
    repeated_ = needed[0];
    mark_columns(expansion_.arguments, needed[0]);
  }

  void prepare(size_t /*input*/, Parcel& parcel, RowErrors& errors) const override {
    const std::vector<Column> arguments = Evaluation(parcel, errors)(expansion_.arguments);
    auto [counts, added_to] = expansion_.plan(arguments, parcel.rows, errors);
    uint64_t total = 0;
    for (uint64_t& count : counts) {
      if (__builtin_add_overflow(total, count, &total)) throw invalid("it would make more than 2^64 rows");
      count = total;
    }
    parcel.prepared = std::make_shared<Prepared>(Prepared{parcel, std::move(counts), std::move(added_to)});
  }

  void run(Ports& ports) override {
    while (const auto parcel = ports.read()) {
      const auto prepared = std::static_pointer_cast<const Prepared>(parcel->prepared);
      for (uint64_t first = 0, size = 0; first < prepared->ends.back(); first += size) {
        size = std::min<uint64_t>(ports.run().batch_rows, prepared->ends.back() - first);
        ports.emit_later([=, this](Output& output) { output.ports[0] = make(*prepared, first, size); });
      }
    }
  }

 private:
  struct Prepared {
    Batch batch;
    std::vector<uint64_t> ends;  // Of each row's output rows.
    std::function<std::vector<Column>(const Piece&)> added_to;
  };

  Batch make(const Prepared& prepared, uint64_t first, size_t size) const {
    const std::vector<uint64_t>& ends = prepared.ends;
    Piece piece{first, Selection(size), std::vector<int64_t>(size)};
    RowIndex row = std::ranges::upper_bound(ends, first) - ends.begin();
    uint64_t start = row == 0 ? 0 : ends[row - 1];
    for (size_t i = 0; i < size; ++i) {
      while (first + i == ends[row]) start = ends[row++];
      piece.rows[i] = row;
      piece.places[i] = static_cast<int64_t>(first + i - start);
    }
    Batch batch = select_wanted(prepared.batch, piece.rows, repeated_);
    for (Column& column : prepared.added_to(piece)) batch.columns.push_back(std::move(column));
    return batch;
  }

  Expansion expansion_;
  ColumnSet repeated_;
};

ExpandedBatch plan_repeats(std::span<const Column> arguments, size_t rows, RowErrors& /*errors*/) {
  const ColumnView<int64_t> times = arguments[0].view<int64_t>();
  std::vector<uint64_t> counts(rows);
  for (size_t row = 0; row < rows; ++row) counts[row] = std::max<int64_t>(times[row], 0);
  return {std::move(counts), [](const Piece& piece) { return std::vector{places_of(piece)}; }};
}

}  // namespace

Column places_of(const Piece& piece) {
  ColumnBuilder<int64_t> out(piece.places.size());
  for (size_t i = 0; i < piece.places.size(); ++i) out.set(i, piece.places[i]);
  return out.finish();
}

Stream expand(Builder& builder, const Stream& input, Expansion expansion) {
  Schema schema = input.schema;
  for (const Field& field : expansion.added) schema.append(field);
  Stream output = builder.add(std::make_unique<Expand>(std::move(expansion)), {input}, std::move(schema));
  output.order = input.order;
  return output;
}

Stream repeat_rows(Builder& builder, const Stream& input, Expr times) {
  std::string description = fmt::format("repeat each row {} times", describe(times));
  return expand(builder, input,
                {std::move(description), {std::move(times)}, {{"repeat", Type::Integer}}, plan_repeats});
}

}  // namespace samovar
