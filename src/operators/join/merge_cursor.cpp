#include "operators/join/merge_cursor.hpp"

#include "operators/sort.hpp"

namespace samovar::joining {

MergeStage::MergeStage(const Side& left, const Side& right, const ValueSettings& settings)
    : sides_{left, right}, keys_{encode_key(left.key, settings), encode_key(right.key, settings)} {}

void MergeStage::prepare(size_t input, Parcel& parcel, RowErrors& errors) const {
  parcel.prepared = std::make_shared<Column>(Evaluation(parcel, errors)(keys_[input]));
}

void MergeStage::mark_keys(std::span<ColumnSet> needed) const {
  for (size_t side = 0; side < 2; ++side) mark_columns({&keys_[side], 1}, needed[side]);
}

MergeCursor::MergeCursor(Ports& ports, size_t input, const Schema& schema)
    : ports_(ports), input_(input), schema_(schema) {
  refill();
}

void MergeCursor::refill() {
  if (!needs_refill()) return;
  row = 0;
  if (std::optional<Parcel> parcel = ports_.read(input_)) {
    key_column_ = parcel->prepared_as<Column>();
    keys_ = key_column_.view<Text>();
    batch = *std::move(parcel);
    return;
  }
  ended_ = true;
  batch = {};
  for (const Field& field : schema_) batch.columns.emplace_back(field.storage());
}

std::pair<RowIndex, RowIndex> MergeCursor::rows_with(const Text& wanted) const {
  const auto first_above = [&](int order) {
    RowIndex low = row, high = batch.rows;
    while (low < high) {
      const RowIndex middle = low + ((high - low) / 2);
      const bool is_above = std::clamp(compare_keys(key(middle), wanted), -1, 1) > order;
      (is_above ? high : low) = is_above ? middle : middle + 1;
    }
    return low;
  };
  return {first_above(-1), first_above(0)};
}

KeyedBatch MergeCursor::take_until(RowIndex end) {
  const RowIndex first = std::exchange(row, end);
  return {batch.slice(first, end - first), key_column_.from_row(first)};
}

std::vector<Stream> sorted_inputs(Builder& builder, const Side& left, const Side& right) {
  return {sort(builder, left.stream, left.key), sort(builder, right.stream, right.key)};
}

}  // namespace samovar::joining
