#include "operators/overflow.hpp"

#include "data/column_builder.hpp"
#include "data/key_table.hpp"
#include "engine/run_context.hpp"
#include "expr/keys.hpp"

namespace samovar {

Partitions::Partitions(ColumnIndex key_column, size_t level, const std::string& folder)
    : key_column_(key_column), level_(level), file_(folder), parts_(count) {}

void Partitions::add(Batch batch) {
  if (batch.rows == 0) return;
  waiting_.push_back(std::move(batch));
  if (waiting_.size() == count / 2) flush();
}

void Partitions::flush() {
  if (waiting_.empty()) return;
  const Batch all = concatenate(std::exchange(waiting_, {}));
  if (!layout_) {
    std::vector<Type> types;
    for (const Column& column : all.columns) types.push_back(column.type());
    layout_.emplace(std::move(types));
  }
  const ColumnView<Text> keys = all.columns[key_column_].view<Text>();
  std::vector<Selection> chosen(count);
  for (RowIndex row = 0; row < all.rows; ++row) {
    // The table uses the top of the hash.
    chosen[(KeyTable::hash(keys[row]) >> (27 - (5 * (level_ % 6)))) % count].push_back(row);
  }
  for (size_t part = 0; part < count; ++part) {
    if (chosen[part].empty()) continue;
    const Batch rows = all.select(chosen[part]);
    const Buffer bytes(layout_->packed_size(rows));
    layout_->pack(rows, bytes.data());
    parts_[part].push_back(file_.append(bytes.view()));
  }
}

BatchSource Partitions::read(size_t part) {
  flush();
  return [this, part, next = size_t{0}]() mutable -> std::optional<Batch> {
    if (next == parts_[part].size()) return std::nullopt;
    const auto bytes = std::make_shared<Buffer>(file_.read(parts_[part][next++]));
    std::vector<const char*> rows;
    RowLayout::list_rows(bytes->view(), rows);
    return layout_->unpack(std::move(rows), bytes);
  };
}

OrderRestorer::OrderRestorer(const std::vector<Type>& types, Ports& ports)
    : packer_(std::make_shared<RowPacker>(types, ColumnSet(), ports.run().memory.limit())), sorter_(packer_, ports) {}

void OrderRestorer::add(Batch batch) {
  if (batch.rows == 0) return;
  const Column keys = encode_integers(batch.columns.back(), batch.rows);
  batch.columns.pop_back();
  sorter_.add(packer_->pack(keys, batch));
}

BatchSource with_places(Ports& ports, size_t input) {
  return [&ports, input, place = int64_t{0}]() mutable {
    std::optional<Batch> batch = ports.read(input);
    if (!batch) return batch;
    ColumnBuilder<int64_t> places(batch->rows);
    for (size_t row = 0; row < batch->rows; ++row) places.set(row, place++);
    batch->columns.push_back(places.finish());
    return batch;
  };
}

}  // namespace samovar
