#include "operators/hashing/shards.hpp"

#include <numeric>

#include "data/column_builder.hpp"
#include "data/key_table.hpp"

namespace samovar::hashing {

size_t shard_count(const RunContext& run, size_t level) {
  // Dealing the rows and restoring their order cost as much as the hashing, so few threads are quicker without.
  constexpr size_t few = 5;
  return level > 0 ? run.threads : run.threads > few ? run.threads / 2 : 1;
}

Selection holders_of(const Column& keys, size_t rows, size_t count, size_t salt) {
  Selection holders(rows);
  const ColumnView<Text> values = keys.view<Text>();
  for (size_t row = 0; count > 1 && row < rows; ++row) {
    const uint64_t mixed = (KeyTable::hash(values[row]) ^ (salt * 0x9E37'79B9'7F4A'7C15ULL)) * 0xD6E8'FEB8'6659'FD93ULL;
    holders[row] = ((mixed >> 32) * count) >> 32;
  }
  return holders;
}

Deal::Deal(std::span<const RowIndex> holders, size_t count) : rows_(holders.size()), ends_(count) {
  if (count == 1) {
    std::iota(rows_.begin(), rows_.end(), 0);
    ends_[0] = holders.size();
    return;
  }
  for (const RowIndex holder : holders) ++ends_[holder];
  std::exclusive_scan(ends_.begin(), ends_.end(), ends_.begin(), RowIndex{0});
  for (RowIndex row = 0; row < holders.size(); ++row) rows_[ends_[holders[row]]++] = row;
}

std::span<const RowIndex> Deal::rows_of(size_t holder) const {
  return std::span(rows_).first(ends_[holder]).subspan(holder == 0 ? 0 : ends_[holder - 1]);
}

Column some_of(const Column& column, size_t all, std::span<const RowIndex> rows) {
  return rows.size() == all ? column : gather(column, rows);
}

Batch some_of(const Batch& batch, std::span<const RowIndex> rows) {
  return rows.size() == batch.rows ? batch : batch.select(rows);
}

Rounds rounds_of(Ports& ports, size_t input) {
  return [&ports, input] {
    Round round;
    while (round.empty() || (round.size() < 2 * ports.run().threads && ports.has_batch(input))) {
      std::optional<Parcel> parcel = ports.read(input);
      if (!parcel) break;
      round.push_back(*std::move(parcel));
    }
    return round;
  };
}

Rounds with_places(Rounds rounds) {
  return [rounds = std::move(rounds), next = int64_t{0}]() mutable {
    Round round = rounds();
    for (Parcel& parcel : round) {
      const auto rows = static_cast<int64_t>(parcel.rows);
      const int64_t first = std::exchange(next, next + rows);
      ColumnBuilder<int64_t> places(rows);
      for (int64_t row = 0; row < rows; ++row) places.set(row, first + row);
      parcel.columns.push_back(places.finish());
    }
    return round;
  };
}

}  // namespace samovar::hashing
