#include "runner/distributed/transit.hpp"

#include <algorithm>
#include <cstring>

#include "data/column_builder.hpp"
#include "operators/sequential.hpp"

namespace samovar::distributed {
namespace {

constexpr size_t block_bytes = size_t{1} << 20, most_waiting_bytes = size_t{64} << 20;

class Send final : public Stage {
 public:
  Send(const Schema& schema, Sending sending, BlockWriter& blocks)
      : sending_(std::move(sending)), layout_(sent_types(schema, sending_), sending_.wanted), blocks_(blocks) {}

  std::string describe() const override { return "send rows"; }

  void prune(std::span<const ColumnSet> /*wanted*/, std::span<ColumnSet> needed) override {
    needed[0] = sending_.wanted;
  }

  void prepare(size_t /*input*/, Parcel& parcel, RowErrors& errors) const override {
    Evaluation evaluate(parcel, errors);
    evaluate(sending_.checks);
    if (sending_.key)
      parcel.prepared = std::make_shared<Selection>(sending_.targets_of(evaluate(sending_.key), parcel.rows));
  }

  void run(Ports& ports) override {
    int64_t place = sending_.first_place.value_or(0);
    Buffer packed;
    while (std::optional<Parcel> parcel = ports.read()) {
      if (sending_.first_place) parcel->columns.push_back(numbers_from(place, parcel->rows));
      place += static_cast<int64_t>(parcel->rows);
      const size_t size = layout_.packed_size(*parcel);
      packed.grow(size, 0);
      layout_.pack(*parcel, packed.data());
      if (!sending_.key) {
        add(sending_.target, {packed.data(), size});
        continue;
      }
      const char* row = packed.data();
      for (const RowIndex target : parcel->prepared_as<Selection>()) {
        add(target, {row, RowLayout::size_of(row)});
        row += RowLayout::size_of(row);
      }
    }
    write_all();
  }

 private:
  static std::vector<Type> sent_types(const Schema& schema, const Sending& sending) {
    std::vector<Type> types = schema.storage_types();
    if (sending.first_place) types.push_back(Type::Integer);
    return types;
  }

  void add(size_t target, std::string_view rows) {
    if (target >= waiting_.size()) waiting_.resize(target + 1);
    waiting_[target] += rows;
    waiting_bytes_ += rows.size();
    if (waiting_[target].size() >= block_bytes) write(target);
    if (waiting_bytes_ >= most_waiting_bytes) write_all();
  }

  void write(size_t target) {
    const std::string rows = std::exchange(waiting_[target], {});
    waiting_bytes_ -= rows.size();
    if (!rows.empty()) blocks_.write(sending_.exchange, target, rows);
  }

  void write_all() {
    for (size_t target = 0; target < waiting_.size(); ++target) write(target);
  }

  const Sending sending_;
  const RowLayout layout_;
  BlockWriter& blocks_;
  std::vector<std::string> waiting_;
  size_t waiting_bytes_ = 0;
};

// A longer key is cut, which still bounds a range.
void add_to_sample(Sample& sample, std::string_view key) {
  constexpr size_t most_keys = 256, longest_key = 256;
  sample.keys.emplace_back(key.substr(0, longest_key));
  if (sample.keys.size() < most_keys) return;
  for (size_t i = 1; i < most_keys / 2; ++i) sample.keys[i] = std::move(sample.keys[2 * i]);
  sample.keys.resize(most_keys / 2);
  sample.step *= 2;
}

Column shifted(const Column& origins, size_t rows, int64_t files) {
  const ColumnView<int64_t> old = origins.view<int64_t>();
  ColumnBuilder<int64_t> out(rows);
  for (size_t row = 0; row < rows; ++row) {
    old.is_null(row) ? out.set_null(row) : out.set(row, old[row] + (files << origin_line_bits));
  }
  return out.finish();
}

}  // namespace

void send(Builder& builder, const Stream& rows, Sending sending, BlockWriter& blocks) {
  builder.add(std::make_unique<Send>(rows.schema, std::move(sending), blocks), {rows}, std::vector<Schema>());
}

void take_sample(Builder& builder, const Stream& rows, Expr key, uint64_t enough_rows, Sample& sample) {
  add_sink(builder, rows, "sample keys", {}, [key = std::move(key), enough_rows, &sample](Ports& ports) {
    for (uint64_t seen = 0; const std::optional<Parcel> parcel = ports.read();) {
      RowErrors ignored;
      const Column keys = Evaluation(*parcel, ignored)(key);
      for (size_t row = 0; row < parcel->rows; ++row) {
        if ((seen++ & (sample.step - 1)) == 0) add_to_sample(sample, keys.view<Text>()[row].view());
      }
      if (seen >= enough_rows) return ports.stop_sources();
    }
  });
}

std::vector<std::string> range_bounds(const std::vector<Sample>& samples, size_t tasks) {
  std::vector<std::pair<std::string_view, uint64_t>> keys;
  uint64_t total = 0, seen = 0;
  for (const Sample& sample : samples) {
    for (const std::string& key : sample.keys) keys.emplace_back(key, sample.step);
    total += sample.keys.size() * sample.step;
  }
  std::ranges::sort(keys);
  std::vector<std::string> bounds;
  for (const auto& [key, weight] : keys) {
    if (seen * tasks >= total * (bounds.size() + 1)) bounds.emplace_back(key);
    seen += weight;
  }
  return bounds;
}

void emit_received(Ports& ports, const Receiving& receiving) {
  std::set<size_t> exchanges;
  for (const auto& [exchange, port] : receiving.ports) exchanges.insert(exchange);
  BlockReader reader(receiving.files, exchanges);
  while (std::optional<BlockReader::Block> block = reader.next()) {
    const auto bytes = std::make_shared<const Buffer>(std::move(block->bytes));
    const Receiving::Port& port = receiving.ports.at(block->head.exchange);
    const int64_t shift = receiving.origin_shifts.empty() ? 0 : receiving.origin_shifts.at(block->head.source);
    std::vector<const char*> all;
    RowLayout::list_rows(bytes->view(), all);
    for (std::span<const char*> rest = all; !rest.empty();) {
      const size_t count = std::min(rest.size(), ports.run().batch_rows);
      ports.emit_later([&port, &receiving, bytes, shift,
                        rows = std::vector(rest.begin(), rest.begin() + count)](Output& output) mutable {
        Batch batch = port.layout.unpack(std::move(rows), bytes);
        if (shift != 0) batch.origins = shifted(batch.origins, batch.rows, shift);
        output.ports.resize(receiving.port_count);
        output.ports[port.number] = std::move(batch);
      });
      rest = rest.subspan(count);
    }
  }
}

}  // namespace samovar::distributed
