#include "clover/reading.hpp"

namespace samovar::clover {
namespace {

struct Options : ReaderOptions {
  bool skips_first_line = false;
  std::optional<std::string> trim, trim_start, trim_end;
  static void describe(OptionSet<Options>& set) {
    ReaderOptions::describe(set);
    set.add("skipFirstLine", &Options::skips_first_line).doc("Each file starts with a header.");
    set.add("trim", &Options::trim)
        .doc("Whether all fields lose their blanks. Unset: as each field says, and by default all but text.");
    set.add("skipLeadingBlanks", &Options::trim_start).doc("The same for the start of a field.");
    set.add("skipTrailingBlanks", &Options::trim_end).doc("The same for its end.");
  }
};

void bind(const Options& options, NodeContext& node) {
  DelimitedText text = delimited_text(node.output(), options);
  text.syntax.quote = "\"";
  text.syntax.keeps_doubled_quotes = node.version() == Version::V23;
  text.header_records = options.skips_first_line ? 1 : 0;
  const auto sides = [&](const FieldMetadata& field) {
    const auto trims = [&](const std::optional<std::string>& side) {
      return side || options.trim ? is_yes(side.value_or(options.trim.value_or(""))) : field.trims;
    };
    if (trims(options.trim_start)) return trims(options.trim_end) ? Trim::Both : Trim::Left;
    return trims(options.trim_end) ? Trim::Right : Trim::None;
  };
  node.broadcast(read_records(node, options, sides, read_delimited(node, std::move(text))));
}

const Component registration = define_component("DELIMITED_DATA_READER", bind)
                                   .ports(0, ComponentType::any_number)
                                   .doc("Reads files in which each field ends with its delimiter.");

}  // namespace
}  // namespace samovar::clover
