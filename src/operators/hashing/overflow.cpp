#include "operators/hashing/overflow.hpp"

#include "expr/keys.hpp"

namespace samovar::hashing {
namespace {

constexpr size_t usual_extent = 128 << 10;

// Makes the batches a few at a time. `pack` runs on the pool, and then `keep` on this thread, in order.
template <class Packed, class Pack, class Keep>
void pack_in_order(Ports& ports, size_t batches, const MakeBatch& make, const Pack& pack, const Keep& keep) {
  const size_t step = 8 * ports.run().threads;
  for (size_t first = 0; first < batches; first += step) {
    std::vector<std::optional<Packed>> results(std::min(step, batches - first));
    ports.parallel(results.size(), [&](size_t i) {
      if (Batch batch = make(first + i); batch.rows > 0) results[i] = pack(batch);
    });
    for (std::optional<Packed>& result : results) {
      if (result) keep(*std::move(result));
    }
  }
}

}  // namespace

Partitions::Partitions(ColumnIndex key_column, size_t level, Ports& ports, ColumnSet kept)
    : key_column_(key_column),
      level_(level),
      ports_(ports),
      most_bytes_at_once_(std::clamp(ports.run().memory.limit() / 32, usual_extent, 2 * count * usual_extent)),
      writer_(ports.run()),
      kept_(std::move(kept)) {}

Partitions::Block Partitions::packed(const Batch& batch) {
  std::call_once(has_layout_, [&] {
    std::vector<Type> types;
    for (const Column& column : batch.columns) types.push_back(column.type());
    layout_.emplace(std::move(types), kept_);
  });
  const Deal deal(parts_of(batch.columns[key_column_], batch.rows), count);
  const Batch dealt = batch.select(deal.rows());
  Block block{Buffer(layout_->packed_size(dealt))};
  layout_->pack(dealt, block.bytes.data());
  const char* end = block.bytes.data();
  for (size_t part = 0; part < count; ++part) {
    const char* start = end;
    for (size_t rows = deal.rows_of(part).size(); rows > 0; --rows) end += RowLayout::size_of(end);
    block.parts[part] = {start, end};
  }
  return block;
}

void Partitions::add(size_t batches, const MakeBatch& make) {
  pack_in_order<Block>(
      ports_, batches, make, [this](const Batch& batch) { return packed(batch); },
      [this](Block block) {
        waiting_bytes_ += block.bytes.size() + sizeof block;
        waiting_.push_back(std::move(block));
        if (waiting_bytes_ >= most_bytes_at_once_) flush();
      });
}

void Partitions::write(size_t part) {
  std::string bytes;
  for (const Block& block : waiting_) {
    bytes += block.parts[part];
    if (bytes.empty() || (bytes.size() < usual_extent && &block != &waiting_.back())) continue;
    parts_[part].push_back(writer_.write(bytes));
    bytes.clear();
  }
}

void Partitions::flush() {
  if (waiting_.empty()) return;
  ports_.parallel(count, [this](size_t part) { write(part); });
  waiting_.clear();
  waiting_bytes_ = 0;
}

Rounds Partitions::read(size_t part, std::function<void(Parcel&)> prepare) {
  flush();
  return [this, rest = std::span(parts_[part]), prepare = std::move(prepare)]() mutable {
    size_t taken = 0;
    for (size_t bytes = 0; taken < rest.size() && 4 * bytes < most_bytes_at_once_;) bytes += rest[taken++].extent.size;
    Round round(taken);
    ports_.parallel(taken, [&](size_t i) {
      LoadedBlock block = rest[i].load();
      round[i] = {layout_->unpack(std::move(block.rows), block.owner)};
      if (prepare) prepare(round[i]);
    });
    rest = rest.subspan(taken);
    ports_.throw_if_cancelled();
    return round;
  };
}

OrderRestorer::OrderRestorer(const std::vector<Type>& types, Ports& ports)
    : ports_(ports),
      packer_(std::make_shared<RowPacker>(types, ColumnSet(), ports.run().memory.limit())),
      sorter_(packer_, ports) {}

void OrderRestorer::add(size_t batches, const MakeBatch& make) {
  const auto pack = [this](Batch& batch) {
    const Column order = batch.columns.back();
    batch.columns.pop_back();
    return packer_->pack(order.type() == Type::Integer ? encode_integers(order, batch.rows) : order, batch);
  };
  pack_in_order<PackedRows>(ports_, batches, make, pack, [this](PackedRows rows) { sorter_.add(std::move(rows)); });
}

}  // namespace samovar::hashing
