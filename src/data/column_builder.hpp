#pragma once

#include "base/buffer.hpp"
#include "data/column.hpp"

namespace samovar {

// The untyped part of ColumnBuilder.
class ColumnStorage {
 public:
  // Lets the column refer to text that `owner` keeps alive, such as another column's heap().
  void keep(const Owner& owner);
  Column finish();

 protected:
  ColumnStorage(Type type, size_t rows, size_t width);

  void start_nulls();
  void add_text_block(size_t size);

  char* values_;
  uint8_t* nulls_ = nullptr;
  char *text_ = nullptr, *text_end_ = nullptr;

 private:
  struct Heap;

  Type type_;
  size_t rows_, width_;
  std::shared_ptr<Buffer> buffer_;
  std::shared_ptr<Heap> heap_;
};

// Makes a column of a known number of rows. Each row must be set exactly once, in any order, before finish().
template <class T>
class ColumnBuilder : public ColumnStorage {
  static constexpr bool holds_text = std::is_same_v<Stored<T>, Text>;

 public:
  explicit ColumnBuilder(size_t rows, Type type = type_of<T>) : ColumnStorage(type, rows, sizeof(Stored<T>)) {}

  // A long Text is referred to, not copied: keep() its owner.
  void set(size_t row, const Stored<T>& value) { reinterpret_cast<Stored<T>*>(values_)[row] = value; }
  void set_null(size_t row) {
    if (nulls_ == nullptr) [[unlikely]] {
      start_nulls();
    }
    nulls_[row] = 1;
    set(row, Stored<T>{});
  }

  // Copies the bytes.
  void set(size_t row, std::string_view bytes)
    requires holds_text
  {
    bytes.copy(reserve(bytes.size()), bytes.size());
    commit(row, bytes.size());
  }
  void set(size_t row, const Decimal& value)
    requires std::is_same_v<T, Decimal>
  {
    const size_t size = value.stored_size();
    value.store(reserve(size));
    commit(row, size);
  }

  // To write text in place: room for `size` bytes and Buffer::padding more, then how many of them are the row's value.
  char* reserve(size_t size)
    requires holds_text
  {
    if (static_cast<size_t>(text_end_ - text_) <= size) [[unlikely]] {
      add_text_block(size);
    }
    return text_;
  }
  void commit(size_t row, size_t size)
    requires holds_text
  {
    set(row, Text(text_, size));
    text_ += size > Text::inline_capacity ? size : 0;
  }
};

using TextBuilder = ColumnBuilder<Text>;

template <class T>
Column constant_column(const T& value) {
  ColumnBuilder<T> builder(1);
  builder.set(0, value);
  return builder.finish().constant_of(0);
}
Column constant_text(std::string_view bytes, Type type = Type::String);

}  // namespace samovar
