#pragma once

#include "data/column_builder.hpp"

namespace samovar {

// For loops that set the values themselves.
template <class T>
class BulkBuilder : public ColumnBuilder<T> {
 public:
  using ColumnBuilder<T>::ColumnBuilder;
  Stored<T>* values() { return reinterpret_cast<Stored<T>*>(this->values_); }
  // A flag for each row, at first clear. The value of a null must be zero.
  uint8_t* nulls() {
    if (this->nulls_ == nullptr) this->start_nulls();
    return this->nulls_;
  }
};

// Makes a column of text faster than a TextBuilder, by noting only where each value is, and making all the Texts at
// the end. Each row must be set exactly once.
class BulkTextBuilder : private TextBuilder {
 public:
  struct Loose {
    size_t size;
    const char* bytes;
  };

  explicit BulkTextBuilder(size_t rows) : TextBuilder(rows), rows_(rows) {}

  using TextBuilder::keep;
  using TextBuilder::reserve;

  // One for each row. The bytes lie in a Buffer, which must last until finish(), and be kept if they are more than a
  // Text holds.
  Loose* places() { return reinterpret_cast<Loose*>(values_); }
  // Of what was reserved.
  void commit(size_t row, size_t size) {
    places()[row] = {size, text_};
    text_ += size;
  }

  // A row is null where one of `sources` is.
  Column finish(std::span<const Column> sources);

 private:
  size_t rows_;
};

}  // namespace samovar
