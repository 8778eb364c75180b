#include "operators/sort.hpp"

#include <algorithm>

#include "data/key_order.hpp"
#include "operators/shape.hpp"
#include "operators/sort/sorter.hpp"

namespace samovar {
namespace {

class Sort final : public Stage, public Shaped {
 public:
  Sort(const Schema& schema, const Key& key, const RunContext& run)
      : types_(schema.storage_types()),
        parts_(key),
        key_(encode_key(key, run.values)),
        memory_limit_(run.memory.limit()) {}

  const Key& key() const { return parts_; }
  std::string describe() const override { return "sort by " + samovar::describe(parts_); }

  Shape shape() const override { return {.kind = Shape::Kind::Sort, .keys = {parts_}}; }

  void prune(std::span<const ColumnSet> wanted, std::span<ColumnSet> needed) override {
    packer_ = std::make_shared<RowPacker>(types_, wanted[0], memory_limit_);
    needed[0] = wanted[0];
    mark_columns({&key_, 1}, needed[0]);
  }

  void prepare(size_t /*input*/, Parcel& parcel, RowErrors& errors) const override {
    const Column keys = Evaluation(parcel, errors)(key_);
    const ColumnView<Text> view = keys.view<Text>();
    size_t ordered = 1;
    while (ordered < parcel.rows && compare_keys(view[ordered - 1], view[ordered]) <= 0) ++ordered;
    parcel.prepared =
        std::make_shared<Prepared>(Prepared{packer_->pack(keys, parcel), std::string(view[0].view()),
                                            std::string(view[parcel.rows - 1].view()), ordered == parcel.rows});
    parcel.columns.clear();
  }

  void run(Ports& ports) override {
    sorting::Sorter sorter(packer_, ports);
    bool is_in_order = true;
    for (std::string last_key; const auto parcel = ports.read();) {
      auto& block = parcel->prepared_as<Prepared>();
      is_in_order = is_in_order && block.is_in_order && last_key <= block.first_key;
      last_key = std::move(block.last_key);
      sorter.add(std::move(block.rows));
    }
    is_in_order ? sorter.emit_as_added() : sorter.emit();
  }

 private:
  // The inputs of merges and joins are usually in order already, though the plan cannot prove it.
  struct Prepared {
    PackedRows rows;
    std::string first_key, last_key;
    bool is_in_order;
  };

  std::vector<Type> types_;
  Key parts_;
  Expr key_;
  size_t memory_limit_;
  std::shared_ptr<RowPacker> packer_;
};

}  // namespace

const Key* sort_key_of(const Operator& op) {
  const auto* sort = dynamic_cast<const Sort*>(&op);
  return sort == nullptr ? nullptr : &sort->key();
}

std::vector<SortedColumn> order_of(const Key& key) {
  std::vector<SortedColumn> order;
  for (const auto& [value, ordering] : key) {
    if (value->kind != ExprNode::Kind::Column) break;
    order.push_back(
        {value->column, value->type == Type::String ? ordering : Ordering{.descending = ordering.descending}});
  }
  return order;
}

Stream sort(Builder& builder, const Stream& input, const Key& key) {
  const std::vector<SortedColumn> order = order_of(key);
  if (order.size() == key.size() && std::ranges::mismatch(order, input.order).in1 == order.end()) return input;
  Stream output = builder.add(std::make_unique<Sort>(input.schema, key, builder.run()), {input}, input.schema);
  output.order = order;
  return output;
}

}  // namespace samovar
