#include "operators/sort.hpp"

#include <algorithm>

#include "operators/sort/sorter.hpp"

namespace samovar {
namespace {

class Sort final : public Stage {
 public:
  Sort(const Schema& schema, const Key& key, const RunContext& run)
      : types_(schema.storage_types()),
        parts_(key),
        key_(encode_key(key, run.values)),
        memory_limit_(run.memory.limit()) {}

  std::string describe() const override { return "sort by " + samovar::describe(parts_); }

  void prune(std::span<const ColumnSet> wanted, std::span<ColumnSet> needed) override {
    packer_ = std::make_shared<RowPacker>(types_, wanted[0], memory_limit_);
    needed[0] = wanted[0];
    mark_columns({&key_, 1}, needed[0]);
  }

  void prepare(size_t /*input*/, Parcel& parcel, RowErrors& errors) const override {
    parcel.prepared = std::make_shared<PackedRows>(packer_->pack(Evaluation(parcel, errors)(key_), parcel));
    parcel.columns.clear();
  }

  void run(Ports& ports) override {
    sorting::Sorter sorter(packer_, ports);
    while (const auto parcel = ports.read()) sorter.add(std::move(parcel->prepared_as<PackedRows>()));
    sorter.emit();
  }

 private:
  std::vector<Type> types_;
  Key parts_;
  Expr key_;
  size_t memory_limit_;
  std::shared_ptr<RowPacker> packer_;
};

}  // namespace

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
