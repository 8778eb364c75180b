#pragma once

#include "data/batch.hpp"
#include "data/row_errors.hpp"
#include "formats/delimited/record_reader.hpp"

namespace samovar::delimited {

struct TextColumns {
  std::vector<std::string> names;  // For errors.
  std::vector<bool> wanted;        // The others are constant nulls.
  bool empty_is_null = true;       // A field that a record lacks is always null.
  bool adds_record = false;        // One more column: the record as it stands in the file.
};

// A chunk's records as a batch of text, with their origins in the file of that number. Fields past the last column
// are dropped. Throws if the text is not UTF-8.
Batch split(const Chunk& chunk, const TextColumns& columns, size_t file, RowErrors& errors);

}  // namespace samovar::delimited
