#include "clover/group_bounds.hpp"

#include <utility>

#include "clover/record_keys.hpp"
#include "expr/functions/logic.hpp"

namespace samovar::clover {

GroupBounds::GroupBounds(const NodeContext& node, const InputField& key, Order order, bool is_one_key,
                         bool nulls_are_equal)
    : names_(key.text) {
  KeyFields fields = key_fields(node.input().metadata, key);
  for (KeyField& field : fields) {
    const size_t own = std::string_view("adri").find(std::exchange(field.direction, 0));
    if (!is_one_key)
      parts_.push_back({encode_key(key_on(node.input(), {field}), node.settings()),
                        own == std::string::npos ? order : static_cast<Order>(own)});
  }
  const Key whole = key_on(node.input(), fields);
  if (is_one_key && !whole.empty()) parts_.push_back({encode_key(whole, node.settings()), order});
  is_lone_row_ = nulls_are_equal || whole.empty() ? fn::boolean(false) : has_null(whole);
}

bool GroupBounds::starts_group(const Batch& batch, size_t row) {
  if (row == 0) {
    RowErrors none;
    Evaluation evaluate(batch, none);
    for (Part& part : parts_) part.column = evaluate(part.encoded);
    lone_rows_ = evaluate(is_lone_row_);
  }
  bool starts = std::exchange(is_first_, false);
  for (Part& part : parts_) {
    const std::string_view bytes = part.column.view<Text>()[row].view();
    if (bytes == part.last) continue;
    const Order step = bytes > part.last ? Order::Ascending : Order::Descending;
    if (!starts && part.order == Order::Either) part.order = step;
    if (!starts && part.order != step && part.order != Order::Ignored)
      throw invalid("the records are not sorted by {}", shown(names_));
    starts = true;
    part.last = bytes;
  }
  if (starts) key_.clear();
  for (size_t i = 0; starts && i < parts_.size(); ++i) key_ += parts_[i].last;
  is_lone_ = lone_rows_.view<bool>()[row];
  return starts || is_lone_;
}

}  // namespace samovar::clover
