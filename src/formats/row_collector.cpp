#include "formats/row_collector.hpp"

#include <algorithm>

#include "data/column_builder.hpp"

namespace samovar {

void RowCollector::set(size_t column, std::string_view text) {
  if (blocks_.empty() || blocks_.back().size() - block_used_ < text.size()) {
    blocks_.emplace_back(std::max(text.size(), std::clamp<size_t>(text_bytes_, 1 << 10, 64 << 10)));
    block_used_ = 0;
  }
  char* copy = blocks_.back().data() + block_used_;
  text.copy(copy, text.size());
  row_[column] = Text(copy, text.size());
  const size_t taken = text.size() > Text::inline_capacity ? text.size() : 0;
  block_used_ += taken;
  text_bytes_ += taken;
}

void RowCollector::truncate(size_t rows) {
  const size_t kept = rows * types_.size();
  std::fill_n(cells_.data() + kept, used_ - kept, null());
  used_ = kept;
  lines_.resize(rows);
}

Column RowCollector::column(size_t index, const Owner& copied, const Owner& referred) const {
  const size_t count = rows(), width = types_.size();
  const auto cell = [&](size_t row) -> const Text& { return cells_[(row * width) + index]; };
  const auto is_null = [&](size_t row) { return cell(row).size() == UINT32_MAX; };
  size_t first = 0;
  while (first < count && is_null(first)) ++first;
  if (first == count) return Column(types_[index]);

  const auto build = [&]<class T>(ColumnBuilder<T> out) {
    for (size_t row = 0; row < count; ++row) {
      if (is_null(row)) {
        out.set_null(row);
      } else if constexpr (std::is_same_v<T, Text>) {
        out.set(row, cell(row));
      } else {
        out.set(row, load<int64_t>(cell(row).data()));
      }
    }
    if constexpr (std::is_same_v<T, Text>) {
      out.keep(copied);
      out.keep(referred);
    }
    return out.finish();
  };
  return types_[index] == Type::Integer ? build(ColumnBuilder<int64_t>(count)) : build(TextBuilder(count));
}

Batch RowCollector::take(const Owner& referred) {
  const Owner copied = std::make_shared<std::vector<Buffer>>(std::exchange(blocks_, {}));
  Batch batch{rows()};
  batch.columns.reserve(types_.size());
  for (size_t i = 0; i < types_.size(); ++i) batch.columns.push_back(column(i, copied, referred));
  ColumnBuilder<int64_t> lines(rows());
  for (size_t row = 0; row < rows(); ++row) lines.set(row, lines_[row]);
  batch.origins = lines.finish();
  truncate(0);
  text_bytes_ = 0;
  return batch;
}

}  // namespace samovar
