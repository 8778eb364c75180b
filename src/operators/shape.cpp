#include "operators/shape.hpp"

#include <algorithm>

#include "operators/sort.hpp"

namespace samovar {

Shape row_wise(std::initializer_list<std::span<const Expr>> computed) {
  Shape shape{Shape::Kind::RowWise};
  for (const auto list : computed) shape.computed.insert(shape.computed.end(), list.begin(), list.end());
  return shape;
}

Shape within_runs(const Stream& input, const Key& key) {
  const auto is_in_key = [&](const SortedColumn& sorted) {
    return std::ranges::any_of(key, [&](KeyPart part) {
      part.ordering.descending = sorted.ordering.descending;
      return order_of({part}) == std::vector{sorted};
    });
  };
  const size_t shared = std::ranges::find_if_not(input.order, is_in_key) - input.order.begin();
  return {.kind = shared > 0 ? Shape::Kind::Runs : Shape::Kind::Whole, .keys = {key}, .sorted_parts = shared};
}

}  // namespace samovar
