#include "clover/text_reading.hpp"

namespace samovar::clover {
namespace {

struct Options : TextReaderOptions {
  std::optional<std::string> quoted;
  std::string quote_char, parser;
  bool merges_delimiters = false, is_verbose = false;
  static void describe(OptionSet<Options>& set) {
    TextReaderOptions::describe(set);
    set.add("quotedStrings", &Options::quoted).doc("Whether a field may be in quotes. Unset: as the record says.");
    set.add("quoteChar", &Options::quote_char).doc("The quote. By default both \" and ' are.");
    set.add("treatMultipleDelimitersAsOne", &Options::merges_delimiters).doc("Delimiters in a row count as one.");
    set.add("verbose", &Options::is_verbose).doc("Refuses a record with too many or too few fields.");
    set.add("parser", &Options::parser).doc("One of Clover's own parsers, which all give the same here.");
  }
};

// 2.3 drops leading blanks unless skipLeadingBlanks itself says not to.
TrimRule early_trimming(const Options& options) {
  return [&options](const FieldMetadata& field) {
    const bool trims = options.trim ? is_yes(*options.trim) : field.trims;
    const bool trims_end = trims || field.is_fixed();
    if (trims || is_yes(options.trim_start.value_or("true"))) return trims_end ? Trim::Both : Trim::Left;
    return trims_end ? Trim::Right : Trim::None;
  };
}

void bind_universal(const Options& options, NodeContext& node) {
  if (!options.parser.empty() && !options.parser.starts_with("org.jetel.data.parser."))
    throw unsupported("a parser in Java is not supported").at({.option = "parser"});
  const Metadata& metadata = node.output();
  const bool is_early = node.version() == Version::V23;
  const TrimRule sides = is_early ? early_trimming(options) : usual_trimming(options);
  DelimitedText text = delimited_text(metadata, options);
  delimited::Syntax& syntax = text.syntax;
  text.adds_record = node.outputs().contains(1);
  syntax.merges_ends = options.merges_delimiters;
  if (options.quoted ? is_yes(*options.quoted) : metadata.quoted_strings) {
    set_quotes(syntax, options.quoted ? options.quote_char : metadata.quote_char);
    syntax.blanks_precede_quotes = std::ranges::all_of(metadata.fields, [&](const FieldMetadata& field) {
      return sides(field) == Trim::Left || sides(field) == Trim::Both;
    });
  }
  // Without any of these, 4.0 takes its simplest parser, in which only its own delimiter ends a field.
  const bool checks_fields = options.is_verbose || text.adds_record || syntax.merges_ends || !syntax.quote.empty() ||
                             text.header_records > 0 || options.skipped_records > 0 || !syntax.widths.empty();
  if (!metadata.record_delimiters.empty() && (is_early || checks_fields)) {
    syntax.record_ends = syntax_ends(metadata.record_delimiters);
    syntax.refuses_more_fields = !is_early;
  }
  syntax.needs_last_end &= !is_early;
  node.emit(0, read_records(node, options, metadata, delimited_source(node, metadata, std::move(text), sides)));
}

const Metadata& error_record() {
  const auto field = [](const char* name, FieldType type, const char* end) {
    return FieldMetadata{.name = name, .label = name, .type = type, .null_values = {""}, .delimiters = {end}};
  };
  using enum FieldType;
  static const Metadata record{
      "UniversalDataReader_Error",
      {field("recordNo", Long, "|"), field("fieldNo", Integer, "|"), field("originalData", String, "|"),
       field("errorMessage", String, "|"), field("fileURL", String, "\n")},
      {"\n"}};
  return record;
}

struct DelimitedOptions : TextReaderOptions {
  static void describe(OptionSet<DelimitedOptions>& set) { TextReaderOptions::describe(set); }
};

void bind_delimited(const DelimitedOptions& options, NodeContext& node) {
  const Metadata& metadata = node.output();
  DelimitedText text = delimited_text(metadata, options);
  text.syntax.quote = "\"";
  text.syntax.keeps_doubled_quotes = node.version() == Version::V23;
  node.broadcast(read_records(node, options, metadata,
                              delimited_source(node, metadata, std::move(text), usual_trimming(options))));
}

const Component universal =
    define_component("DATA_READER", bind_universal)
        .also("FLAT_FILE_READER")
        .ports(1, 2)
        .reports(error_record)
        .doc("Reads delimited, fixed-length or mixed records. Under the policy Controlled, port 1 gets the bad ones.");
const Component only_delimited = define_component("DELIMITED_DATA_READER", bind_delimited)
                                     .also("DELIMITED_DATA_READER_NIO")
                                     .ports(1, ComponentType::any_number)
                                     .doc("Reads files in which each field ends with its delimiter.");

}  // namespace
}  // namespace samovar::clover
