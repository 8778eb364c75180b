#pragma once

#include "clover/reading.hpp"
#include "operators/read_delimited.hpp"

// How Clover's readers of text find a record's fields.
namespace samovar::clover {

struct TextReaderOptions : ReaderOptions {
  bool skips_first_line = false;
  std::optional<std::string> trim, trim_start, trim_end;

  template <class Derived>
  static void describe(OptionSet<Derived>& set) {
    using Self = TextReaderOptions;
    ReaderOptions::describe(set);
    set.add("skipFirstLine", &Self::skips_first_line).doc("Each file starts with a header.");
    set.add("trim", &Self::trim).doc("Whether all fields lose their blanks. Unset: as the field and the reader say.");
    set.add("skipLeadingBlanks", &Self::trim_start).doc("The same for the start of a field.");
    set.add("skipTrailingBlanks", &Self::trim_end).doc("The same for its end.");
  }

  // The sides that lose their blanks, given what a field does where the options do not say.
  Trim sides(bool usual_start, bool usual_end) const;
  // Records at the start of each file.
  size_t headers(const Metadata& metadata) const;
};

// As Syntax has them: a delimiter that ends with a line end takes any line end.
std::vector<std::string> syntax_ends(const std::vector<std::string>& delimiters);

// How delimited, fixed or mixed metadata is spelled, with the quotes of no reader.
DelimitedText delimited_text(const Metadata& metadata, const TextReaderOptions& options);

// Turns on quotes. `quote_char` is one, or else both " and ' are.
void set_quotes(delimited::Syntax& syntax, const std::string& quote_char);

using TrimRule = std::function<Trim(const FieldMetadata&)>;
// The rule of 4.0's DATA_READER.
TrimRule usual_trimming(const TextReaderOptions& options);

RecordSource delimited_source(const NodeContext& node, const Metadata& metadata, DelimitedText text,
                              const TrimRule& sides);

// Where each of fields_in_file lies in a record of fixed length.
struct Slots {
  // Throws for a field without a size.
  explicit Slots(const Metadata& metadata);

  // The text of a field of a binary record.
  Expr text(size_t index, const Expr& record, const std::string& charset) const;

  std::vector<const FieldMetadata*> fields;
  std::vector<size_t> offsets;
  size_t width = 0;
};

}  // namespace samovar::clover
