#pragma once

#include "formats/delimited/row_writer.hpp"
#include "kettle/step.hpp"

// How Text file output and Concat fields spell a row.
namespace samovar::kettle {

struct WrittenField {
  InputField field;
  std::string mask, currency, decimal, group, null_text;
  int length = -1, precision = -1;
  Trim trim = Trim::None;

  static void describe(OptionSet<WrittenField>& set);
};

// A step's options derive from this.
struct WrittenRow {
  std::string separator, enclosure;
  bool forces_enclosure = false, encloses_only_if_forced = true, is_padded = false, is_fast_dump = false;
  std::vector<WrittenField> fields;

  template <class T>
  static void describe(OptionSet<T>& set) {
    set.add("separator", &T::separator).variables().doc("Text between fields. $[09] is a tab.");
    set.add("enclosure", &T::enclosure).variables().doc("Quote round a value.");
    set.add("enclosure_forced", &T::forces_enclosure).doc("Encloses every String that is not empty.");
    set.add("enclosure_fix_disabled", &T::encloses_only_if_forced)
        .doc("Does not enclose a value for holding a separator, an enclosure or a line break.");
    set.add("pad", &T::is_padded).tag("file/pad").doc("Cancels enclosure_forced for values. Lengths pad regardless.");
    set.add("fast_dump", &T::is_fast_dump).tag("file/fast_dump").doc("Ignores masks, lengths and trimming.");
    set.add("fields", &T::fields).tag("fields/field").doc("The fields to write. Without any, all in their own format.");
  }
};

struct SpelledRow {
  delimited::Spelling spelling;
  std::vector<Expr> values;  // Text, but the bytes of a Binary field are left as they are.
  std::vector<std::string> names;
  std::string header;
  size_t padded_bytes = 0;
  Schema schema;  // The input's, with the formats that the options set: later steps see those.
};

SpelledRow spell_row(const WrittenRow& options, const Fields& input, const std::string& line_end,
                     const ValueSettings& settings);

}  // namespace samovar::kettle
