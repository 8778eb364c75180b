#include "operators/key_runs.hpp"

#include <numeric>
#include <utility>

namespace samovar {

Selection KeyRuns::starts_of(const Column& keys, size_t rows) {
  if (keys.is_constant()) return {};
  const ColumnView<Text> values = keys.view<Text>();
  Selection starts(rows);
  size_t count = 0;
  for (RowIndex row = 1; row < rows; ++row) {
    starts[count] = row;
    count += values[row] == values[row - 1] ? 0 : 1;
  }
  starts.resize(count);
  return starts;
}

bool KeyRuns::continues_into(const Column& keys, size_t rows) {
  const std::optional<Column> before = std::exchange(last_key_, keys.constant_of(rows - 1));
  return before && before->view<Text>()[0] == keys.view<Text>()[0];
}

Selection number_runs(std::span<const RowIndex> starts, RowIndex first, RowIndex end) {
  Selection runs(end - first);
  for (const RowIndex start : starts) {
    if (start > first && start < end) runs[start - first] = 1;
  }
  std::partial_sum(runs.begin(), runs.end(), runs.begin());
  return runs;
}

}  // namespace samovar
