#pragma once

// The first and quickest pass of a conversion, several rows at a time with AVX2. Each function sets what rows it can
// and returns the others, in order: all of them on a processor without AVX2. Each is the first to touch `out`.

#include <array>

#include "data/bulk_builder.hpp"
#include "data/masks/fixed_date_layout.hpp"
#include "data/masks/plain_number.hpp"

namespace samovar::conversions {

// Gathers the rows that a pass leaves.
class RowsLeft {
 public:
  // Bit n of `bits` stands for the row `first` + n.
  void add(size_t first, uint32_t bits) {
    for (; bits != 0; bits &= bits - 1) rows_.push_back(first + std::countr_zero(bits));
  }
  // Adds the rows from `first` to `end` too.
  Selection finish(size_t first, size_t end);

 private:
  Selection rows_;
};

// Whether the processor has AVX2 and the column has a value for each row.
bool suits_bulk(const Column& column);

// T is int64_t, double or Decimal.
template <class T>
Selection read_numbers_in_bulk(const Column& text, size_t rows, char point, BulkBuilder<T>& out);
// Its first part, eight rows at a time with AVX-512. Returns how many it went through.
template <class T>
size_t read_numbers_wide(const Text* text, size_t rows, char point, BulkBuilder<T>& out, RowsLeft& left);

class BulkNumberWriter {
 public:
  BulkNumberWriter(Type type, const PlainNumberShape& shape);

  // Writes nulls as zeros.
  template <class T>
  Selection write(const Column& values, size_t rows, BulkBuilder<Text>& out) const;

  // Makes a Text from 16 digits: byte n is the digit picks[n], or none if that is negative, plus fill[n].
  struct alignas(32) Layout {
    std::array<int8_t, 16> picks;
    std::array<char, 16> fill;  // The size is 0 when the text is too long to be inline.
  };

 private:
  // Eight rows at a time, with AVX-512. Returns how many it went through.
  template <class Source>
  size_t write_wide(const Source* values, size_t rows, BulkBuilder<Text>& out, RowsLeft& left) const;

  PlainNumberShape shape_;
  int decimals_;
  bool may_round_;
  std::vector<Layout> layouts_;  // By zeros in front, zeros behind and sign. Empty when the mask does not suit.
};

// T is Date or Timestamp.
template <class T>
Selection read_dates_in_bulk(const Column& text, size_t rows, const FixedDateLayout& layout, const TimeZone& zone,
                             BulkBuilder<T>& out);
// Writes nulls as 1970.
Selection write_dates_in_bulk(const Column& dates, size_t rows, const FixedDateLayout& layout, const TimeZone& zone,
                              BulkBuilder<Text>& out);

}  // namespace samovar::conversions
