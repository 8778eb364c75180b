#pragma once

#include "data/masks/date_mask.hpp"
#include "formats/document_format.hpp"

namespace samovar::yaml {

// A row for each document that is a map, and for each item of one that is a list.
struct Rows {
  struct Field {
    std::string key;  // Empty for the whole document.
    // A numeric or temporal field gets a second column for YAML's own numbers, as text, or its times, in
    // milliseconds. So a mask applies only to strings.
    Type type;
  };

  std::vector<Field> fields;
  DateMask time_mask;  // For a time that is read as text.
  size_t memory_limit;
};

std::shared_ptr<const DocumentFormat> document_format(Rows rows);

}  // namespace samovar::yaml
