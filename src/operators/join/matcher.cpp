#include "operators/join/matcher.hpp"

#include "data/column_builder.hpp"
#include "data/spool.hpp"

namespace samovar::joining {
namespace {

using namespace hashing;

// On disk, a key without a match gets a row that is only its size.
constexpr uint32_t size_of_no_match = sizeof(uint32_t);

std::vector<RowBlock> write_matches(const Matches& matches, BlockWriter& writer) {
  constexpr size_t usual_block = 96 << 10, ahead = 32;
  alignas(uint32_t) std::array<char, Buffer::padding> no_match{};
  store(no_match.data(), size_of_no_match);
  std::vector<RowBlock> blocks;
  Buffer bytes(usual_block);
  size_t used = 0;
  const std::span rows = matches.rows;
  for (size_t i = 0; i < rows.size(); ++i) {
    __builtin_prefetch(rows[std::min(i + ahead, rows.size() - 1)]);
    const char* row = rows[i] == nullptr ? no_match.data() : rows[i];
    const size_t size = RowLayout::size_of(row);
    if (used + size > bytes.size()) [[unlikely]] {
      if (used > 0) blocks.push_back(writer.write({bytes.data(), std::exchange(used, 0)}));
      bytes.grow(size, 0);
    }
    copy_padded(bytes.data() + std::exchange(used, used + size), row, size);
  }
  blocks.push_back(writer.write({bytes.data(), used}));
  return blocks;
}

// A main batch that waits, with the part of each row's key as its last column.
struct Waiting {
  size_t spool_index = 0;
  std::array<RowIndex, Partitions::count> counts{};
};

Waiting set_aside(Batch batch, std::span<const RowIndex> parts, Spool& spool) {
  Waiting waiting;
  ColumnBuilder<int64_t> column(batch.rows);
  for (size_t row = 0; row < batch.rows; ++row) {
    column.set(row, parts[row]);
    ++waiting.counts[parts[row]];
  }
  batch.columns.push_back(column.finish());
  waiting.spool_index = spool.append(batch);
  return waiting;
}

LateMatches take_matches(const Waiting& waiting, const std::shared_ptr<Spool>& spool, std::span<BlockCursor> cursors) {
  const auto blocks = std::make_shared<std::vector<Owner>>();
  std::vector<const char*> by_part;
  std::array<size_t, Partitions::count> starts{};
  for (size_t part = 0; part < Partitions::count; ++part) {
    starts[part] = by_part.size();
    for (size_t missing = waiting.counts[part]; missing > 0;) {
      const std::span rows = cursors[part].rows();
      const size_t count = std::min(missing, rows.size());
      by_part.insert(by_part.end(), rows.begin(), rows.begin() + count);
      blocks->push_back(cursors[part].owner());
      cursors[part].skip(count);
      missing -= count;
    }
  }
  return [spool, blocks, starts, index = waiting.spool_index, by_part = std::move(by_part)] {
    Matches matches{spool->take(index), std::vector<const char*>(by_part.size()), blocks};
    const ColumnView<int64_t> parts = matches.batch.columns.back().view<int64_t>();
    auto next = starts;
    for (size_t row = 0; row < by_part.size(); ++row) {
      const char* match = by_part[next[parts[row]]++];
      matches.rows[row] = RowLayout::size_of(match) == size_of_no_match ? nullptr : match;
    }
    matches.batch.columns.pop_back();
    return matches;
  };
}

}  // namespace

Matcher::Matcher(RowPacker& packer, size_t table_width, Duplicates duplicates, Ports& ports)
    : packer_(packer),
      table_width_(table_width),
      duplicates_(duplicates),
      ports_(ports),
      memory_(ports.run().memory),
      writer_(ports.run()) {}

Matcher::Built Matcher::build(const Rounds& rounds, size_t level) {
  // No split helps a table that is mostly repeats of one key.
  constexpr size_t deepest_level = 4;
  auto table = std::make_shared<LookupTable>(duplicates_, shard_count(ports_.run(), level));
  Round round;
  while (!(round = rounds()).empty()) {
    if (!memory_.resize(table->bytes_with(round)) && !table->empty() && level < deepest_level) break;
    table->add(round, ports_);
  }
  if (round.empty()) return {std::move(table), nullptr};
  auto parts = std::make_unique<Partitions>(table_width_, level, ports_);
  const auto held = table->rows(ports_.run().batch_rows);
  parts->add(held.size(), [&](size_t i) { return packer_.unpack({held[i].begin(), held[i].end()}, table, true); });
  table = nullptr;
  memory_.empty_table();
  for (; !round.empty(); round = rounds()) {
    parts->add(round.size(), [&](size_t i) {
      const auto& block = round[i].prepared_as<KeyedRows>();
      return packer_.unpack(block.rows, block.packed.owner, true);
    });
  }
  return {nullptr, std::move(parts)};
}

void Matcher::match_in_parts(Main main, Partitions& table, size_t level, const Take& take) {
  const RunContext& run = ports_.run();
  main.types.push_back(Type::Integer);
  const auto spool = std::make_shared<Spool>(RowLayout(main.types, main.wanted), run.memory, run.spill_folder);
  std::vector<Waiting> waiting;
  Partitions keys(0, level, ports_);
  for (Round round; !(round = main.rounds()).empty();) {
    const size_t first = waiting.size();
    waiting.resize(first + round.size());
    keys.add(round.size(), [&](size_t i) {
      Batch only_keys{round[i].rows, {main.keys_of(round[i])}};
      waiting[first + i] = set_aside(round[i], keys.parts_of(only_keys.columns[0], only_keys.rows), *spool);
      return only_keys;
    });
  }
  const auto prepare = [&](Parcel& parcel) {
    prepare_table_rows(parcel, Column(parcel.columns.back()), packer_, shard_count(run, level + 1));
  };
  std::array<std::vector<RowBlock>, Partitions::count> matches;
  for (size_t part = 0; part < Partitions::count; ++part) {
    matches[part] = matches_of(keys.read(part), table.read(part, prepare), level + 1);
    memory_.empty_table();
  }
  std::vector<BlockCursor> cursors;
  for (const std::vector<RowBlock>& blocks : matches) cursors.emplace_back(blocks, ports_);
  for (const Waiting& batch : waiting) take(take_matches(batch, spool, cursors));
}

std::vector<RowBlock> Matcher::matches_of(const Rounds& keys, const Rounds& table, size_t level) {
  std::vector<RowBlock> blocks;
  std::vector<LateMatches> unwritten;
  const auto write = [&] {
    std::vector<std::vector<RowBlock>> written(unwritten.size());
    ports_.parallel(written.size(), [&](size_t i) { written[i] = write_matches(unwritten[i](), writer_); });
    for (const std::vector<RowBlock>& some : written) blocks.insert(blocks.end(), some.begin(), some.end());
    unwritten.clear();
  };
  const Built built = build(table, level);
  if (built.parts) {
    const auto keys_of = [](const Batch& batch) { return batch.columns[0]; };
    match_in_parts({keys, {Type::Binary}, {false}, keys_of}, *built.parts, level, [&](LateMatches matches) {
      unwritten.push_back(std::move(matches));
      if (unwritten.size() == 2 * ports_.run().threads) write();
    });
    write();
    return blocks;
  }
  for (Round round; !(round = keys()).empty(); write()) {
    for (const Batch& batch : round)
      unwritten.emplace_back([&] { return Matches{{}, built.table->find(batch.columns[0], batch.rows)}; });
  }
  return blocks;
}

}  // namespace samovar::joining
