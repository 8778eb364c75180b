#include "data/column_builder.hpp"
#include "data/key_table.hpp"
#include "engine/rejects.hpp"
#include "operators/join.hpp"
#include "operators/join/cross_product.hpp"
#include "operators/overflow.hpp"
#include "operators/shape.hpp"

namespace samovar {
namespace {

// A block of the table's rows, with their keys.
struct KeyedRows {
  Column keys;
  PackedRows packed;
};

class Table {
 public:
  explicit Table(Duplicates duplicates) : duplicates_(duplicates) {}

  size_t bytes_with(const PackedRows& more) const {
    return keys_.bytes_with(more.rows) + (2 * rows_.size() * sizeof(const char*)) + bytes_ + more.bytes.size();
  }

  void add(KeyedRows block) {
    const char* row = block.packed.bytes.data();
    for (const RowIndex number : keys_.insert(block.keys, block.packed.rows)) {
      if (number == rows_.size()) {
        rows_.push_back(row);
      } else if (duplicates_ == Duplicates::LastWins) {
        rows_[number] = row;
      }
      row += RowLayout::size_of(row);
    }
    bytes_ += block.packed.bytes.size();
    blocks_.push_back(std::move(block.packed));
  }

  // Null where a key is not there.
  std::vector<const char*> find(const Column& keys, size_t count) const {
    const Selection numbers = keys_.find(keys, count);
    std::vector<const char*> found(count);
    for (size_t i = 0; i < count; ++i) found[i] = numbers[i] == no_row ? nullptr : rows_[numbers[i]];
    return found;
  }

  // The row that counts for each key.
  std::span<const char* const> rows() const { return rows_; }

 private:
  Duplicates duplicates_;
  KeyTable keys_;
  LargeVector<const char*> rows_;
  std::vector<PackedRows> blocks_;
  size_t bytes_ = 0;
};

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
        memory_limit_(run.memory.limit()),
        shape_(lookup_shape(main.key, table.key, duplicates)) {}

  std::string describe() const override { return description_; }

  Shape shape() const override { return shape_; }

  void prune(std::span<const ColumnSet> wanted, std::span<ColumnSet> needed) override {
    joining::split_wanted(wanted[0], needed);
    packer_ = std::make_unique<RowPacker>(table_types_, needed[1], memory_limit_);
    for (size_t side = 0; side < 2; ++side) mark_columns({&keys_[side], 1}, needed[side]);
  }

  // Only the table's rows: the main rows are looked up where they are emitted, so they cross the pool once.
  void prepare(size_t input, Parcel& parcel, RowErrors& errors) const override {
    if (input == 0) return;
    const Column keys = Evaluation(parcel, errors)(keys_[1]);
    if (!errors.empty()) return;
    parcel.origins = Column(Type::Integer);
    parcel.prepared = std::make_shared<KeyedRows>(KeyedRows{keys, packer_->pack(keys, parcel)});
    parcel.columns.clear();
  }

  void run(Ports& ports) override {
    TableMemory memory(ports.run().memory);
    const Built built = build(
        [&] {
          const auto parcel = ports.read(1);
          return parcel ? std::optional(std::move(parcel->prepared_as<KeyedRows>())) : std::nullopt;
        },
        0, memory, ports);
    if (built.table) {
      while (auto parcel = ports.read(0)) {
        ports.emit_later([this, table = built.table, batch = Batch(*std::move(parcel))](Output& output) {
          const Column keys = Evaluation(batch, output.errors)(keys_[0]);
          if (output.errors.empty())
            output.ports[0] = looked_up(batch, keys, table);
          else
            output.subject = batch;
        });
      }
      return;
    }
    OrderRestorer results(types_, ports);
    const BatchSource main = with_places(ports, 0);
    const auto with_keys = [&] {
      std::optional<Batch> batch = main();
      if (!batch) return batch;
      RowErrors errors;
      batch->columns.insert(batch->columns.begin(), Evaluation(*batch, errors)(keys_[0]));
      if (!errors.empty()) throw first_row_error(*batch, errors, ports.run().origins);
      return batch;
    };
    join_in_parts(with_keys, *built.parts, 0, memory, results, ports);
    results.emit();
  }

 private:
  // One or the other.
  struct Built {
    std::shared_ptr<const Table> table;
    std::unique_ptr<Partitions> parts;
  };

  Built build(const std::function<std::optional<KeyedRows>()>& source, size_t level, TableMemory& memory,
              Ports& ports) const {
    // No split helps a table that is mostly repeats of one key.
    constexpr size_t deepest_level = 4;
    auto table = std::make_shared<Table>(duplicates_);
    std::optional<KeyedRows> block;
    while ((block = source())) {
      if (!memory.resize(table->bytes_with(block->packed)) && !table->rows().empty() && level < deepest_level) break;
      table->add(*std::move(block));
    }
    if (!block) return {std::move(table), nullptr};
    auto parts = std::make_unique<Partitions>(table_types_.size(), level, ports.run().spill_folder);
    for (std::span<const char* const> rows = table->rows(); !rows.empty();) {
      const size_t count = std::min(rows.size(), ports.run().batch_rows);
      parts->add(packer_->unpack({rows.begin(), rows.begin() + count}, table, true));
      rows = rows.subspan(count);
    }
    table = nullptr;
    for (; block; block = source()) {
      std::vector<const char*> rows;
      RowLayout::list_rows(block->packed.bytes, rows);
      parts->add(packer_->unpack(std::move(rows), block->packed.owner, true));
    }
    return {nullptr, std::move(parts)};
  }

  Batch looked_up(Batch batch, const Column& keys, const std::shared_ptr<const Table>& table) const {
    std::vector<const char*> rows = table->find(keys, batch.rows);
    ColumnBuilder<bool> found(batch.rows);
    for (size_t row = 0; row < batch.rows; ++row) found.set(row, rows[row] != nullptr);
    for (Column& column : packer_->unpack(std::move(rows), table).columns) batch.columns.push_back(std::move(column));
    batch.columns.push_back(found.finish());
    return batch;
  }

  // The main rows are their key, their fields and their place.
  void join_in_parts(const BatchSource& main, Partitions& table_parts, size_t level, TableMemory& memory,
                     OrderRestorer& results, Ports& ports) const {
    Partitions main_parts(0, level, ports.run().spill_folder);
    while (std::optional<Batch> batch = main()) main_parts.add(*std::move(batch));
    for (size_t part = 0; part < Partitions::count; ++part) {
      memory.empty_table();
      const BatchSource table_rows = table_parts.read(part), main_rows = main_parts.read(part);
      const Built built = build(
          [&] {
            const std::optional<Batch> rows = table_rows();
            return rows ? std::optional(KeyedRows{rows->columns.back(), packer_->pack(rows->columns.back(), *rows)})
                        : std::nullopt;
          },
          level + 1, memory, ports);
      if (built.parts) {
        join_in_parts(main_rows, *built.parts, level + 1, memory, results, ports);
        continue;
      }
      while (const std::optional<Batch> batch = main_rows()) {
        ports.throw_if_cancelled();
        const std::vector<Column>& columns = batch->columns;
        Batch joined = looked_up({batch->rows, {columns.begin() + 1, columns.end() - 1}, batch->origins},
                                 columns.front(), built.table);
        joined.columns.push_back(columns.back());
        results.add(std::move(joined));
      }
    }
  }

  const std::string description_;
  const std::array<Expr, 2> keys_;
  const std::vector<Type> types_, table_types_;
  const Duplicates duplicates_;
  const size_t memory_limit_;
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
