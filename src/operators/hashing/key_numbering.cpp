#include "operators/hashing/key_numbering.hpp"

namespace samovar::hashing {

KeyNumbering::KeyNumbering(size_t level, ColumnSet kept, TableMemory& memory, Ports& ports)
    : level_(level), kept_(std::move(kept)), memory_(memory), ports_(ports), tables_(shard_count(ports.run(), level)) {}

void KeyNumbering::prepare(Parcel& parcel, const RunContext& run, size_t level) {
  parcel.prepared = std::make_shared<Deal>(parcel.columns[0], parcel.rows, shard_count(run, level));
}

Rounds KeyNumbering::read(Partitions& parts, size_t part, const RunContext& run, size_t level) {
  return parts.read(part, [&run, level](Parcel& parcel) { prepare(parcel, run, level); });
}

bool KeyNumbering::has_room(const Round& round, size_t other_bytes) {
  size_t bytes = other_bytes, keys = 0;
  for (size_t shard = 0; shard < shards(); ++shard) {
    size_t rows = 0;
    for (const Parcel& parcel : round) rows += parcel.prepared_as<Deal>().rows_of(shard).size();
    bytes += tables_[shard].bytes_with(rows);
    keys += tables_[shard].size();
  }
  return memory_.resize(bytes) || keys == 0;
}

void KeyNumbering::number(const Round& round, size_t other_bytes, const std::function<void(const Share&)>& use) {
  if (!overflow_ && !has_room(round, other_bytes)) overflow_ = std::make_unique<Partitions>(0, level_, ports_, kept_);
  std::vector<Selection> unknown(overflow_ ? round.size() * shards() : 0);
  ports_.parallel(shards(), [&](size_t shard) {
    KeyTable& table = tables_[shard];
    for (size_t batch = 0; batch < round.size(); ++batch) {
      const std::span<const RowIndex> rows = round[batch].prepared_as<Deal>().rows_of(shard);
      if (rows.empty()) continue;
      const Column keys = some_of(round[batch].columns[0], round[batch].rows, rows);
      const size_t before = table.size();
      if (!overflow_) {
        const Selection numbers = table.insert(keys, rows.size());
        use({shard, batch, rows, numbers, before, table.size()});
        continue;
      }
      Selection numbers = table.find(keys, rows.size()), known;
      for (size_t i = 0; i < rows.size(); ++i) {
        (numbers[i] == no_row ? unknown[(batch * shards()) + shard] : known).push_back(rows[i]);
      }
      std::erase(numbers, no_row);
      if (!known.empty()) use({shard, batch, known, numbers, before, before});
    }
  });
  if (!overflow_) return;
  overflow_->add(round.size(), [&](size_t batch) {
    Selection rows;
    for (const Selection& some : std::span(unknown).subspan(batch * shards(), shards())) {
      rows.insert(rows.end(), some.begin(), some.end());
    }
    return round[batch].select(rows);
  });
}

std::unique_ptr<Partitions> KeyNumbering::finish() {
  tables_.clear();
  return std::move(overflow_);
}

}  // namespace samovar::hashing
