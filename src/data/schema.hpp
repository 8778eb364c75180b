#pragma once

#include <vector>

#include "data/field.hpp"

namespace samovar {

// The fields of a stream, in the order of a batch's columns. Names match ignoring case.
class Schema {
 public:
  Schema() = default;
  explicit Schema(std::vector<Field> fields) : fields_(std::move(fields)) {}

  size_t size() const { return fields_.size(); }
  const Field& operator[](size_t index) const { return fields_[index]; }
  Field& operator[](size_t index) { return fields_[index]; }
  auto begin() const { return fields_.begin(); }
  auto end() const { return fields_.end(); }

  std::optional<size_t> find(std::string_view name) const;
  // Throws an error that lists the fields and suggests one.
  size_t require(std::string_view name) const;
  // A name that is taken becomes name_1, name_2 and so on, as in Kettle.
  size_t append(Field field);

  std::vector<std::string> names() const;
  std::vector<Type> storage_types() const;

 private:
  std::vector<Field> fields_;
};

// One flag for each column of a stream.
using ColumnSet = std::vector<bool>;

}  // namespace samovar
