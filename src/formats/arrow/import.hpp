#pragma once

#include "data/batch.hpp"
#include "formats/arrow/module.hpp"
#include "formats/arrow/types.hpp"

namespace samovar {

// The rows of a struct array of the Arrow C Data Interface. Thread-safe.
class ArrowRows {
 public:
  // The fields describe the array's first children. Days and wall times are in `zone`. Both must outlive this object.
  ArrowRows(arrow_module::Array array, const std::vector<ArrowField>& fields, const TimeZone& zone);

  size_t size() const;
  // A copy of some rows, stored as ArrowField::field() says. Throws for a value that the engine cannot hold.
  Column column(size_t index, size_t first, size_t rows) const;

 private:
  arrow_module::Array array_;
  const std::vector<ArrowField>& fields_;
  const TimeZone& zone_;
  std::vector<Column> dictionaries_;
};

}  // namespace samovar
