#include "clover/keys.hpp"
#include "clover/lookups/lookup_table.hpp"
#include "clover/transform.hpp"
#include "data/column_builder.hpp"
#include "expr/convert.hpp"
#include "expr/functions/logic.hpp"
#include "operators/join.hpp"
#include "operators/project.hpp"
#include "operators/route.hpp"

namespace samovar::clover {
namespace {

struct Options {
  InputField table, key;
  bool is_left_outer = false, frees = false;
  TransformOptions transform;
  static void describe(OptionSet<Options>& set) {
    set.add("lookupTable", &Options::table).required().doc("The table's id.");
    set.add("joinKey", &Options::key).required().doc("The input's fields to look up.");
    set.add("leftOuterJoin", &Options::is_left_outer).doc("Also transforms records that find nothing.");
    set.add("freeLookupTable", &Options::frees).doc("Empties the table afterwards.");
    set.add("transform", &Options::transform).tag(".").doc("Makes a record of the input's, 0, and the table's, 1.");
  }
};

// Gives what lookup_join does, with a row for each match.
class AskTable final : public Stage {
 public:
  AskTable(std::shared_ptr<LookupTable> table, std::vector<Expr> key, bool frees)
      : table_(std::move(table)), key_(std::move(key)), frees_(frees) {}

  std::string describe() const override { return "look up in the table of " + table_->metadata().name; }

  void prepare(size_t /*input*/, Parcel& parcel, RowErrors& errors) const override {
    parcel.prepared = std::make_shared<Batch>(Batch{parcel.rows, Evaluation(parcel, errors)(key_)});
  }

  void run(Ports& ports) override {
    while (const auto parcel = ports.read()) {
      for (size_t first = 0; first < parcel->rows;) {
        const size_t rest = parcel->rows - first;
        const LookupTable::Matches matches = table_->find_all(parcel->prepared_as<Batch>().slice(first, rest));
        ports.emit(joined(parcel->slice(first, rest), matches));
        first += matches.keys;
      }
    }
    if (frees_) table_->clear();
  }

 private:
  Batch joined(const Batch& input, const LookupTable::Matches& matches) const {
    Selection left, right;
    for (RowIndex row = 0, next = 0; row < matches.keys; ++row) {
      const size_t before = right.size();
      while (next < matches.key_rows.size() && matches.key_rows[next] == row) right.push_back(next++);
      if (right.size() == before) right.push_back(no_row);
      left.resize(right.size(), row);
    }
    Batch rows = input.select(left);
    const std::vector<FieldMetadata>& fields = table_->metadata().fields;
    for (size_t i = 0; i < fields.size(); ++i)
      rows.columns.push_back(matches.key_rows.empty() ? Column(fields[i].field().type)
                                                      : gather(matches.records.columns[i], right));
    ColumnBuilder<bool> found(rows.rows);
    for (size_t row = 0; row < rows.rows; ++row) found.set(row, right[row] != no_row);
    rows.columns.push_back(found.finish());
    return rows;
  }

  std::shared_ptr<LookupTable> table_;
  std::vector<Expr> key_;
  bool frees_;
};

std::vector<Expr> key_values(const std::string& list, const NodeContext& node, const std::vector<Type>& types) {
  std::vector<Expr> values;
  for (const std::string& name : key_parts(list))
    values.push_back(column_at(node.input().stream.schema, node.input().metadata.require(name)));
  if (!types.empty() && types.size() != values.size())
    throw invalid("it has {} fields, but the table's key has {}", values.size(), types.size());
  for (size_t i = 0; i < types.size(); ++i) {
    if (values[i]->type == types[i]) continue;
    // A fraction must not be cut to match an integer.
    if (values[i]->type != Type::Integer || !is_numeric(types[i])) {
      throw invalid("the field {} has the type {}, but the table's key has {}", shown(values[i]->name),
                    type_name(values[i]->type), type_name(types[i]));
    }
    values[i] = convert(values[i], types[i], {}, node.settings());
  }
  return values;
}

Stream joined_rows(const Options& options, NodeContext& node, const std::shared_ptr<LookupTable>& table) {
  const Stream& input = node.input().stream;
  const std::vector<Expr> values =
      at_place(options.key.place, [&] { return key_values(options.key.text, node, table->key_types()); });
  const bool frees = options.frees && node.version() == Version::V4;
  table->may_change |= frees;
  if (const auto contents = table->contents(node)) {
    Side main{input};
    for (const Expr& value : values) main.key.push_back({value});
    return lookup_join(node, main, {contents->records, contents->key}, Duplicates::LastWins);
  }
  Schema schema = joined_schema(input.schema, table->metadata().schema());
  schema.append({"found", Type::Boolean});
  return node.add(std::make_unique<AskTable>(table, values, frees), {input}, std::move(schema));
}

void bind(const Options& options, NodeContext& node) {
  const auto table = at_place(options.table.place, [&] { return lookup_table(node, options.table.text); });
  Stream rows = joined_rows(options, node, table);
  const Metadata& input = node.input().metadata;
  if (!options.is_left_outer) {
    const Expr found = column_at(rows.schema, rows.schema.size() - 1);
    if (node.outputs().contains(1) && node.version() == Version::V4) {
      Fields own = node.fields(rows);
      own.keep_first(input.fields.size());
      node.emit(1, project(node, filter(node, rows, fn::is_false(found)), own));
    }
    rows = filter(node, rows, found);
  }
  emit_transformed(node, options.transform, rows, {{&input, &table->metadata()}, {0}, node.version() == Version::V4});
}

const Component registration =
    define_component("LOOKUP_JOIN", bind)
        .ports(1, 2)
        .keeps_metadata(0, 1)
        .doc("Joins each record with those that a lookup table has for it. In 4.0, port 1 gets the others.");

}  // namespace
}  // namespace samovar::clover
