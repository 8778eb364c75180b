#include "operators/sequential.hpp"

#include <algorithm>

#include "data/column_builder.hpp"
#include "engine/rejects.hpp"

namespace samovar {
namespace {

// Its input's columns come first in its output.
class Sequential final : public Stage {
 public:
  Sequential(std::string description, Effects effects, std::function<void(Ports&)> work)
      : description_(std::move(description)), effects_(std::move(effects)), work_(std::move(work)) {}

  std::string describe() const override { return description_; }
  Effects effects() const override { return effects_; }
  void prune(std::span<const ColumnSet> wanted, std::span<ColumnSet> needed) override {
    if (wanted.empty()) return Stage::prune(wanted, needed);
    std::copy_n(wanted[0].begin(), needed[0].size(), needed[0].begin());
  }
  void run(Ports& ports) override { work_(ports); }

 private:
  std::string description_;
  Effects effects_;
  std::function<void(Ports&)> work_;
};

std::unique_ptr<Operator> sequential(std::string description, std::function<void(Ports&)> work) {
  return std::make_unique<Sequential>(std::move(description), Effects(), std::move(work));
}

Column filled(const Column& column, size_t rows, const Column& before) {
  if (!column.may_have_nulls()) return column;
  Selection sources(rows);
  RowIndex last = no_row;
  for (RowIndex row = 0; row < rows; ++row) sources[row] = last = column.is_null(row) ? last : row;
  return gather_either(column, sources, before, Selection(rows, 0));
}

// It keeps no earlier batch alive.
Column copy_of(const Column& column, size_t row) {
  if (column.is_null(row)) return Column(column.type());
  if (!is_stored_as_text(column.type())) return column.constant_of(row);
  return constant_text(column.view<Text>()[row].view(), column.type());
}

}  // namespace

Column numbers_from(int64_t first, size_t rows) {
  ColumnBuilder<int64_t> numbers(rows);
  for (size_t row = 0; row < rows; ++row) numbers.set(row, first++);
  return numbers.finish();
}

Stream number_rows(Builder& builder, const Stream& input, Field field) {
  Schema schema = input.schema;
  schema.append(std::move(field));
  const auto work = [](Ports& ports) {
    int64_t next = 1;
    while (auto parcel = ports.read()) {
      parcel->columns.push_back(numbers_from(next, parcel->rows));
      next += static_cast<int64_t>(parcel->rows);
      ports.emit(*std::move(parcel));
    }
  };
  return builder.add(sequential("number the rows", work), {input}, std::move(schema));
}

Stream slice_rows(Builder& builder, const Stream& input, uint64_t skipped, uint64_t count) {
  const auto work = [=](Ports& ports) mutable {
    for (std::optional<Parcel> parcel; count > 0 && (parcel = ports.read());) {
      const uint64_t first = std::min<uint64_t>(skipped, parcel->rows), taken = std::min(count, parcel->rows - first);
      skipped -= first;
      count -= taken;
      if (taken > 0) ports.emit(parcel->slice(first, taken));
    }
  };
  return builder.add_passing(sequential(fmt::format("skip {} rows and take {}", skipped, count), work), input);
}

Stream fill_down(Builder& builder, const Stream& input, std::vector<ColumnIndex> columns, bool by_file) {
  if (columns.empty()) return input;
  const auto work = [columns = std::move(columns), by_file, types = input.schema.storage_types()](Ports& ports) {
    std::vector<Column> last(types.begin(), types.end());
    size_t file = 0;
    while (auto parcel = ports.read()) {
      const size_t earlier = std::exchange(file, origin_file(parcel->origins.view<int64_t>()[0]));
      if (by_file && file != earlier) last = std::vector<Column>(types.begin(), types.end());
      for (const ColumnIndex i : columns) {
        parcel->columns[i] = filled(parcel->columns[i], parcel->rows, last[i]);
        last[i] = copy_of(parcel->columns[i], parcel->rows - 1);
      }
      ports.emit(*std::move(parcel));
    }
  };
  return builder.add(sequential("repeat values in place of nulls", work), {input}, input.schema);
}

void add_sink(Builder& builder, const Stream& input, std::string description, Effects effects,
              std::function<void(Ports&)> work) {
  builder.add(std::make_unique<Sequential>(std::move(description), std::move(effects), std::move(work)), {input},
              std::vector<Schema>());
}

void for_each_row(Ports& ports, const Batch& batch, const std::vector<Expr>& values,
                  const std::function<void(size_t, const std::vector<std::string>&)>& visit) {
  RowErrors errors;
  const std::vector<Column> columns = Evaluation(batch, errors)(values);
  if (!errors.empty()) throw first_row_error(batch, errors, ports.run().origins);
  std::vector<std::string> texts(columns.size());
  for (size_t row = 0; row < batch.rows; ++row) {
    for (size_t i = 0; i < columns.size(); ++i) texts[i] = columns[i].view<Text>()[row].view();
    visit(row, texts);
  }
}

}  // namespace samovar
