#include "clover/lookups/memory_table.hpp"
#include "data/key_table.hpp"
#include "expr/functions/logic.hpp"
#include "operators/route.hpp"

namespace samovar::clover {
namespace {

struct Options {
  InputField key;
  bool keeps_duplicates = false;
  static void describe(OptionSet<Options>& set) {
    set.add("key", &Options::key).required();
    set.add("keyDuplicates", &Options::keeps_duplicates);
  }
};

// A null key matches a null key, except in 2.3.
class SimpleLookup final : public MemoryTable {
 public:
  SimpleLookup(const NodeContext& node, const Declaration& declared)
      : MemoryTable(node, declared),
        options_(load_options<Options>(declared.element, node.graph().parameters.source())),
        matches_nulls_(node.version() == Version::V4) {
    key_fields_ = fields_in(options_.key);
    const Schema schema = metadata().schema();
    std::vector<Field> probe;
    Key probe_key;
    for (const size_t field : key_fields_) {
      key_.push_back({column_at(schema, field)});
      probe.push_back(schema[field]);
      probe_key.push_back({column_at(Schema(probe), probe.size() - 1)});
    }
    record_key_ = encode_key(key_, node.settings());
    probe_key_ = encode_key(probe_key, node.settings());
  }

  std::optional<Contents> contents(NodeContext& node) override {
    std::optional<Stream> records = may_change || options_.keeps_duplicates ? std::nullopt : file_records(node);
    if (!records) return std::nullopt;
    for (size_t i = 0; !matches_nulls_ && i < key_.size(); ++i)
      records = filter(node, *records, fn::is_false(fn::is_null(key_[i].value)));
    return Contents{*records, key_};
  }

 private:
  // Duplicates come in Clover's order: the first, then the others from the last back.
  void index(const Batch& records, RowIndex first) override {
    const Column keys = computed(record_key_, records);
    RowIndex record = first;
    for (const RowIndex key : table_.insert(keys, records.rows)) {
      followers_.push_back(no_row);
      if (key == heads_.size()) {
        heads_.push_back(record);
      } else if (options_.keeps_duplicates) {
        followers_[record] = std::exchange(followers_[heads_[key]], record);
      } else {
        heads_[key] = record;
      }
      ++record;
    }
  }

  void append_chain(RowIndex key, Selection& records) const {
    for (RowIndex record = heads_[key]; record != no_row; record = followers_[record]) records.push_back(record);
  }

  void search(const Batch& keys, const Take& take) override {
    const Selection numbers = table_.find(computed(probe_key_, keys), keys.rows);
    Selection records;
    for (RowIndex row = 0; row < keys.rows; ++row) {
      const auto is_null = [row](const Column& part) { return part.is_null(row); };
      records.clear();
      if (numbers[row] != no_row && (matches_nulls_ || std::ranges::none_of(keys.columns, is_null)))
        append_chain(numbers[row], records);
      if (!take(row, records)) return;
    }
  }

  Key listing_order() const override { return key_; }

  Selection listed() override {
    Selection records;
    for (RowIndex key = 0; key < heads_.size(); ++key) append_chain(key, records);
    return records;
  }

  void forget() override {
    table_ = {};
    heads_.clear();
    followers_.clear();
  }

  const Options options_;
  const bool matches_nulls_;
  Key key_;
  Expr record_key_, probe_key_;
  KeyTable table_;
  Selection heads_, followers_;  // By key, and by record.
};

const LookupKind registration({{"simpleLookup"},
                               [](NodeContext& node, const Declaration& declared) -> std::shared_ptr<LookupTable> {
                                 return std::make_shared<SimpleLookup>(node, declared);
                               }});

}  // namespace
}  // namespace samovar::clover
