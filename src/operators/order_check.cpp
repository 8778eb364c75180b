#include "operators/order_check.hpp"

#include "base/strings.hpp"
#include "data/key_order.hpp"
#include "data/value_text.hpp"
#include "engine/rejects.hpp"

namespace samovar {
namespace {

class OrderCheck final : public Stage {
 public:
  OrderCheck(std::vector<OrderedPart> parts, bool is_unique, const ValueSettings& settings)
      : parts_(std::move(parts)), is_unique_(is_unique) {
    for (const auto& [key, direction] : parts_) {
      keys_.push_back(encode_key(key, settings));
      signs_.push_back(direction == OrderedPart::Direction::AsKey ? 1 : 0);
      whole_key_.insert(whole_key_.end(), key.begin(), key.end());
    }
  }

  std::string describe() const override { return "check the order by " + samovar::describe(whole_key_); }

  void prune(std::span<const ColumnSet> wanted, std::span<ColumnSet> needed) override {
    needed[0] = wanted[0];
    mark_columns(keys_, needed[0]);
  }

  void prepare(size_t /*input*/, Parcel& parcel, RowErrors& errors) const override {
    parcel.prepared = std::make_shared<std::vector<Column>>(Evaluation(parcel, errors)(keys_));
  }

  void run(Ports& ports) override {
    std::vector<Column> last;
    uint64_t count = 0;
    while (auto parcel = ports.read()) {
      const auto& keys = parcel->prepared_as<std::vector<Column>>();
      for (size_t row = count == 0 ? 1 : 0; row < parcel->rows; ++row) {
        const std::string_view problem = row == 0 ? fault(last, 0, keys, 0) : fault(keys, row - 1, keys, row);
        if (!problem.empty()) throw error_at(*parcel, row, count + row + 1, problem, ports);
      }
      last.clear();
      for (const Column& key : keys) last.push_back(key.constant_of(parcel->rows - 1));
      count += parcel->rows;
      ports.emit(*std::move(parcel));
    }
  }

 private:
  std::string_view fault(std::span<const Column> earlier, size_t earlier_row, std::span<const Column> keys,
                         size_t row) {
    for (size_t i = 0; i < keys.size(); ++i) {
      const int order = compare_keys(keys[i].view<Text>()[row], earlier[i].view<Text>()[earlier_row]);
      if (order == 0) continue;
      if (parts_[i].direction == OrderedPart::Direction::Any) return {};
      if (signs_[i] == 0) signs_[i] = order;
      return (signs_[i] > 0) == (order > 0) ? "" : "is out of order; sort the rows first";
    }
    return is_unique_ ? "repeats the key of the row before" : "";
  }

  Error error_at(const Batch& batch, size_t row, uint64_t number, std::string_view problem, Ports& ports) const {
    RowErrors errors;
    std::vector<std::string> values;
    for (const KeyPart& part : whole_key_) {
      const Column column = Evaluation(batch, errors)(part.value);
      values.push_back(samovar::describe(part.value) + " = " +
                       (column.is_null(row) ? "null" : shown(plain_text(column, row))));
    }
    errors.add(row, fmt::format("row {}, with {}, {}", number, join(values, ", "), problem));
    return first_row_error(batch, errors, ports.run().origins);
  }

  std::vector<OrderedPart> parts_;
  bool is_unique_;
  Key whole_key_;
  std::vector<Expr> keys_;
  std::vector<int> signs_;  // Of each part's direction; 0 while it is open.
};

}  // namespace

Stream require_order(Builder& builder, const Stream& input, std::vector<OrderedPart> parts, bool is_unique) {
  return builder.add_passing(std::make_unique<OrderCheck>(std::move(parts), is_unique, builder.settings()), input);
}

}  // namespace samovar
