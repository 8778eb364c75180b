#include "data/column_builder.hpp"

#include <algorithm>

#include "base/error.hpp"

namespace samovar {

struct ColumnStorage::Heap {
  std::vector<Buffer> blocks;
  std::vector<Owner> borrowed;
};

// The null flags follow the values in one allocation, and are touched only if there is a null.
ColumnStorage::ColumnStorage(Type type, size_t rows, size_t width)
    : type_(type), rows_(rows), width_(width), buffer_(std::make_shared<Buffer>(rows * (width + 1))) {
  values_ = buffer_->data();
}

void ColumnStorage::start_nulls() {
  nulls_ = buffer_->as<uint8_t>() + (rows_ * width_);
  std::memset(nulls_, 0, rows_);
}

void ColumnStorage::add_text_block(size_t size) {
  constexpr size_t longest_value = size_t{1} << 30, largest_block = size_t{256} << 10;
  if (size > longest_value) throw invalid("a value is longer than the limit of 1 GiB");
  if (!heap_) heap_ = std::make_shared<Heap>();
  const size_t usual = heap_->blocks.empty() ? rows_ * 16 : heap_->blocks.back().size() * 2;
  const Buffer& block = heap_->blocks.emplace_back(std::max(size + 1, std::min(usual, largest_block)));
  text_ = block.data();
  text_end_ = text_ + block.size();
}

void ColumnStorage::keep(const Owner& owner) {
  if (!owner) return;
  if (!heap_) heap_ = std::make_shared<Heap>();
  if (heap_->borrowed.empty() || heap_->borrowed.back() != owner) heap_->borrowed.push_back(owner);
}

Column ColumnStorage::finish() {
  static constexpr uint8_t never_null = 0;
  Column column(type_);
  column.values_ = values_;
  column.value_mask_ = ~size_t{0};
  column.nulls_ = nulls_ != nullptr ? nulls_ : &never_null;
  column.null_mask_ = nulls_ != nullptr ? ~size_t{0} : 0;
  column.owner_ = std::move(buffer_);
  const bool only_borrows = heap_ && heap_->blocks.empty() && heap_->borrowed.size() == 1;
  column.heap_ = only_borrows ? heap_->borrowed.front() : Owner(std::move(heap_));
  return column;
}

Column constant_text(std::string_view bytes, Type type) {
  TextBuilder builder(1, type);
  builder.set(0, bytes);
  return builder.finish().constant_of(0);
}

}  // namespace samovar
