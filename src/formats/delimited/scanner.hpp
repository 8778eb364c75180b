#pragma once

#include <optional>

#include "base/buffer.hpp"
#include "base/instruction_set.hpp"
#include "formats/delimited/syntax.hpp"

namespace samovar::delimited {

// Where the fields of some records end, as offsets into their text.
struct FieldEnds {
  Buffer offsets;  // Of uint32_t. An empty line has none.
  size_t count = 0;
  // Just after a closing quote that does not end its field: the second of a pair, or a fault.
  struct OddQuote {
    uint32_t offset, field;  // The field's place in `offsets`.
    bool operator==(const OddQuote&) const = default;
  };
  std::vector<OddQuote> odd_quotes;
};

// Finds records and fields 64 bytes at a time, where the separator and the quote are one byte each. Texts start at a
// record and lie in a Buffer. It knows no escapes.
struct Scanner {
  // Nothing for a syntax that only the Tokenizer reads.
  static std::optional<Scanner> of(const Syntax& syntax, InstructionSet set = instruction_sets().back());

  // Nothing if the records do not have the fields that Syntax::field_ends demands.
  std::optional<Extent> measure(std::string_view text, size_t most_records) const;
  FieldEnds find_fields(const Extent& extent) const;

  InstructionSet set;
  std::optional<char> separator, quote;
  bool keeps_empty_lines;
  size_t required_fields;  // Or 0.
};

}  // namespace samovar::delimited
