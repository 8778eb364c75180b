#include "clover/lookups/lookup_table.hpp"
#include "operators/sort.hpp"

namespace samovar::clover {
namespace {

struct Options {
  InputField table;
  bool frees = false;
  static void describe(OptionSet<Options>& set) {
    set.add("lookupTable", &Options::table).required().doc("The table's id.");
    set.add("freeLookupTable", &Options::frees).doc("Empties the table afterwards.");
  }
};

class UseTable final : public Stage {
 public:
  struct Uses {
    bool fills, lists, frees;
  };

  UseTable(std::shared_ptr<LookupTable> table, Uses uses) : table_(std::move(table)), uses_(uses) {}

  std::string describe() const override { return uses_.fills ? "fill a lookup table" : "list a lookup table"; }

  void run(Ports& ports) override {
    while (const auto parcel = uses_.fills ? ports.read() : std::nullopt) table_->put(*parcel);
    const Batch all = uses_.lists ? table_->all() : Batch();
    const size_t most = ports.run().batch_rows;
    for (size_t first = 0; first < all.rows; first += most)
      ports.emit(all.slice(first, std::min(most, all.rows - first)));
    if (uses_.frees) table_->clear();
  }

 private:
  std::shared_ptr<LookupTable> table_;
  Uses uses_;
};

void bind(const Options& options, NodeContext& node) {
  const auto table = at_place(options.table.place, [&] { return lookup_table(node, options.table.text); });
  const UseTable::Uses uses{!node.inputs().empty(), !node.outputs().empty(),
                            options.frees && node.version() == Version::V4};
  const Schema schema = table->metadata().schema();
  std::vector<Stream> inputs;
  if (uses.fills) inputs.push_back(node.input().stream);
  if (uses.fills && inputs.front().schema.storage_types() != schema.storage_types())
    throw invalid("the record {} on its input port does not have the types of the table's, {}",
                  shown(node.input().metadata.name), shown(table->metadata().name));
  table->may_change |= uses.fills || uses.frees;
  const Stream listed = node.add(std::make_unique<UseTable>(table, uses), inputs, schema);
  const Key order = table->listing_order();
  if (uses.lists) node.broadcast(order.empty() ? listed : sort(node, listed, order));
}

const Component registration =
    define_component("LOOKUP_TABLE_READER_WRITER", bind)
        .ports(1, ComponentType::any_number)
        .doc("Adds its input to a lookup table, and gives all the table's records to its outputs.");

}  // namespace
}  // namespace samovar::clover
