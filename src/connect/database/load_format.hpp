#pragma once

#include "connect/database/conditions.hpp"

namespace samovar::db {

// Rows as the text of PostgreSQL's COPY and MySQL's LOAD DATA. Thread-safe.
class LoadFormat {
 public:
  // Nothing if the database could store a loaded value differently from one that an INSERT binds.
  static std::optional<LoadFormat> of(const Target& target, const std::vector<Assignment>& assignments);

  // Each row's line, with its end.
  Column lines(const Batch& values) const;

 private:
  // How PostgreSQL casts a double.
  enum class Rounding { None, ToFifteenDigits, ToWhole };
  struct Item {
    ColumnIndex value;
    Parameter parameter;
    Rounding rounding;
  };

  void append_value(std::string& out, const Item& item, const Column& column, size_t row) const;

  std::vector<Item> items_;
  bool is_postgresql_ = false;
};

}  // namespace samovar::db
