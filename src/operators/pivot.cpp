#include "operators/pivot.hpp"

#include <algorithm>
#include <utility>

#include "data/column_builder.hpp"
#include "operators/expand.hpp"
#include "operators/route.hpp"

namespace samovar {
namespace {

Column interleave(std::span<const Column> columns, const Piece& piece) {
  return with_storage_type(columns[0].type(), [&]<class T> {
    ColumnBuilder<T> out(piece.rows.size(), columns[0].type());
    std::vector<ColumnView<T>> views;
    for (const Column& column : columns) {
      views.push_back(column.view<T>());
      out.keep(column.heap());
    }
    for (size_t i = 0; i < piece.rows.size(); ++i) {
      const ColumnView<T>& from = views[piece.places[i]];
      if (from.is_null(piece.rows[i])) {
        out.set_null(i);
      } else {
        out.set(i, from[piece.rows[i]]);
      }
    }
    return out.finish();
  });
}

class Flatten final : public Stage {
 public:
  Flatten(ColumnIndex column, size_t count) : column_(column), count_(count) {}

  std::string describe() const override { return fmt::format("flatten each {} rows", count_); }

  void prune(std::span<const ColumnSet> wanted, std::span<ColumnSet> needed) override {
    std::copy_n(wanted[0].begin(), needed[0].size(), needed[0].begin());
    kept_ = needed[0];
    needed[0][column_] = true;
  }

  void run(Ports& ports) override {
    std::vector<Batch> pending;
    size_t rows = 0;
    while (const auto parcel = ports.read()) {
      rows += parcel->rows;
      if (rows < count_) {
        pending.push_back(*parcel);
        continue;
      }
      rows %= count_;
      pending.push_back(parcel->slice(0, parcel->rows - rows));
      emit(ports, std::exchange(pending, {parcel->slice(parcel->rows - rows, rows)}));
    }
    if (rows > 0) emit(ports, std::move(pending));
  }

 private:
  void emit(Ports& ports, std::vector<Batch> batches) const {
    ports.emit_later([this, batches = std::move(batches)](Output& output) {
      const Batch all = concatenate(batches);
      Selection rows((all.rows + count_ - 1) / count_);
      for (size_t i = 0; i < rows.size(); ++i) rows[i] = std::min((i + 1) * count_, all.rows) - 1;
      output.ports[0] = select_wanted(all, rows, kept_);
      for (size_t place = 0; place < count_; ++place) {
        for (size_t i = 0, row = place; i < rows.size(); ++i, row += count_) rows[i] = row < all.rows ? row : no_row;
        output.ports[0].columns.push_back(gather(all.columns[column_], rows));
      }
    });
  }

  ColumnIndex column_;
  size_t count_;
  ColumnSet kept_;
};

}  // namespace

Stream unpivot(Builder& builder, const Stream& input, const std::vector<Unpivoted>& fields) {
  const size_t count = fields.front().values.size();
  Expansion expansion{fmt::format("turn columns into {} rows", count)};
  for (const auto& [field, values] : fields) {
    expansion.added.push_back(field);
    expansion.arguments.insert(expansion.arguments.end(), values.begin(), values.end());
  }
  expansion.plan = [count, width = fields.size()](std::span<const Column> arguments, size_t rows,
                                                  RowErrors& /*errors*/) {
    auto added_to = [=, all = std::vector(arguments.begin(), arguments.end())](const Piece& piece) {
      std::vector<Column> columns(width);
      for (size_t i = 0; i < width; ++i) columns[i] = interleave(std::span(all).subspan(i * count, count), piece);
      return columns;
    };
    return ExpandedBatch{std::vector<uint64_t>(rows, count), std::move(added_to)};
  };
  return expand(builder, input, std::move(expansion));
}

Stream flatten(Builder& builder, const Stream& input, ColumnIndex column, size_t count) {
  Schema schema = input.schema;
  for (size_t i = 0; i < count; ++i) schema.append(input.schema[column]);
  return builder.add(std::make_unique<Flatten>(column, count), {input}, std::move(schema));
}

}  // namespace samovar
