#include "data/column_builder.hpp"
#include "engine/rejects.hpp"
#include "operators/hashing/overflow.hpp"
#include "operators/join/cross_product.hpp"
#include "operators/join/lookup_table.hpp"
#include "operators/shape.hpp"

namespace samovar {
namespace {

using namespace hashing;
using joining::KeyedRows;
using joining::LookupTable;

Shape lookup_shape(const Key& main, const Key& table, Duplicates duplicates) {
  const auto with_places = [=](Builder& builder, const std::vector<Stream>& inputs) {
    return Shape::Placed{lookup_join(builder, {inputs[0], main}, {inputs[1], table}, duplicates),
                         inputs[0].schema.size() - 1};
  };
  return {.kind = Shape::Kind::Lookup, .keys = {main, table}, .with_places = with_places};
}

class LookupJoin final : public Stage, public Shaped {
 public:
  LookupJoin(const Side& main, const Side& table, Duplicates duplicates, std::vector<Type> types, const RunContext& run)
      : description_(fmt::format("look up {} in {}", samovar::describe(main.key), samovar::describe(table.key))),
        keys_{encode_key(main.key, run.values), encode_key(table.key, run.values)},
        types_(std::move(types)),
        table_types_(table.stream.schema.storage_types()),
        duplicates_(duplicates),
        run_(run),
        shape_(lookup_shape(main.key, table.key, duplicates)) {}

  std::string describe() const override { return description_; }

  Shape shape() const override { return shape_; }

  void prune(std::span<const ColumnSet> wanted, std::span<ColumnSet> needed) override {
    joining::split_wanted(wanted[0], needed);
    packer_ = std::make_unique<RowPacker>(table_types_, needed[1], run_.memory.limit());
    for (size_t side = 0; side < 2; ++side) mark_columns({&keys_[side], 1}, needed[side]);
  }

  // Only the table's rows: the main rows are looked up where they are emitted, so they cross the pool once.
  void prepare(size_t input, Parcel& parcel, RowErrors& errors) const override {
    if (input == 0) return;
    const Column keys = Evaluation(parcel, errors)(keys_[1]);
    if (errors.empty()) prepare_table_rows(parcel, keys, 0);
  }

  void run(Ports& ports) override {
    TableMemory memory(run_.memory);
    const Built built = build(rounds_of(ports, 1), 0, memory, ports);
    if (built.table) return look_up_in(built.table, ports);
    OrderRestorer results(types_, ports);
    Partitions main(0, 0, ports);
    const Rounds rounds = with_places(rounds_of(ports, 0));
    for (Round round; !(round = rounds()).empty();) {
      main.add(round.size(), [&](size_t i) { return behind_keys(round[i]); });
    }
    join_parts(main, *built.parts, 1, memory, results, ports);
    results.emit();
  }

 private:
  using Table = std::shared_ptr<const LookupTable>;
  // One or the other.
  struct Built {
    Table table;
    std::unique_ptr<Partitions> parts;
  };

  void prepare_table_rows(Parcel& parcel, const Column& keys, size_t level) const {
    parcel.origins = Column(Type::Integer);
    KeyedRows block{keys, Deal(keys, parcel.rows, shard_count(run_, level)), packer_->pack(keys, parcel)};
    block.rows.reserve(parcel.rows);
    RowLayout::list_rows(block.packed.bytes, block.rows);
    parcel.prepared = std::make_shared<KeyedRows>(std::move(block));
    parcel.columns.clear();
  }

  Built build(const Rounds& rounds, size_t level, TableMemory& memory, Ports& ports) const {
    // No split helps a table that is mostly repeats of one key.
    constexpr size_t deepest_level = 4;
    auto table = std::make_shared<LookupTable>(duplicates_, shard_count(run_, level));
    Round round;
    while (!(round = rounds()).empty()) {
      if (!memory.resize(table->bytes_with(round)) && !table->empty() && level < deepest_level) break;
      table->add(round, ports);
    }
    if (round.empty()) return {std::move(table), nullptr};
    auto parts = std::make_unique<Partitions>(table_types_.size(), level, ports);
    const auto held = table->rows(run_.batch_rows);
    parts->add(held.size(), [&](size_t i) { return packer_->unpack({held[i].begin(), held[i].end()}, table, true); });
    table = nullptr;
    for (; !round.empty(); round = rounds()) {
      parts->add(round.size(), [&](size_t i) {
        const auto& block = round[i].prepared_as<KeyedRows>();
        return packer_->unpack(block.rows, block.packed.owner, true);
      });
    }
    return {nullptr, std::move(parts)};
  }

  Batch looked_up(Batch batch, const Column& keys, const Table& table) const {
    std::vector<const char*> rows = table->find(keys, batch.rows);
    ColumnBuilder<bool> found(batch.rows);
    for (size_t row = 0; row < batch.rows; ++row) found.set(row, rows[row] != nullptr);
    for (Column& column : packer_->unpack(std::move(rows), table).columns) batch.columns.push_back(std::move(column));
    batch.columns.push_back(found.finish());
    return batch;
  }

  void look_up_in(const Table& table, Ports& ports) const {
    while (auto parcel = ports.read(0)) {
      ports.emit_later([this, table, batch = Batch(*std::move(parcel))](Output& output) {
        const Column keys = Evaluation(batch, output.errors)(keys_[0]);
        if (output.errors.empty())
          output.ports[0] = looked_up(batch, keys, table);
        else
          output.subject = batch;
      });
    }
  }

  Batch behind_keys(Batch main) const {
    RowErrors errors;
    const Column keys = Evaluation(main, errors)(keys_[0]);
    if (!errors.empty()) throw first_row_error(main, errors, run_.origins);
    main.columns.insert(main.columns.begin(), keys);
    return main;
  }

  // The main rows are their key, their fields and their place.
  void join_parts(Partitions& main, Partitions& table, size_t level, TableMemory& memory, OrderRestorer& results,
                  Ports& ports) const {
    const auto prepare_part = [&](Parcel& parcel) { prepare_table_rows(parcel, Column(parcel.columns.back()), level); };
    for (size_t part = 0; part < Partitions::count; ++part) {
      memory.empty_table();
      const Built built = build(table.read(part, prepare_part), level, memory, ports);
      const Rounds rounds = main.read(part);
      if (built.parts) {
        Partitions smaller(0, level, ports);
        for (Round round; !(round = rounds()).empty();) smaller.add(round.size(), [&](size_t i) { return round[i]; });
        join_parts(smaller, *built.parts, level + 1, memory, results, ports);
        continue;
      }
      for (Round round; !(round = rounds()).empty();) {
        results.add(round.size(), [&](size_t i) {
          const auto& [rows, columns, origins] = static_cast<const Batch&>(round[i]);
          Batch joined = looked_up({rows, {columns.begin() + 1, columns.end() - 1}, origins}, columns[0], built.table);
          joined.columns.push_back(columns.back());
          return joined;
        });
      }
    }
  }

  const std::string description_;
  const std::array<Expr, 2> keys_;
  const std::vector<Type> types_, table_types_;
  const Duplicates duplicates_;
  const RunContext& run_;
  const Shape shape_;
  std::unique_ptr<RowPacker> packer_;
};

}  // namespace

Stream lookup_join(Builder& builder, const Side& main, const Side& table, Duplicates duplicates) {
  Schema schema = joined_schema(main.stream.schema, table.stream.schema);
  schema.append({"found", Type::Boolean});
  auto join = std::make_unique<LookupJoin>(main, table, duplicates, schema.storage_types(), builder.run());
  Stream output = builder.add(std::move(join), {main.stream, table.stream}, std::move(schema));
  output.order = main.stream.order;
  output.has_no_rows = main.stream.has_no_rows;
  return output;
}

}  // namespace samovar
