#include "clover/fixed_text.hpp"
#include "clover/writing.hpp"

namespace samovar::clover {
namespace {

struct Spelled {
  std::string quote;
  Padding padding;
  std::optional<char> gap_filler;  // If set, shifts and the record's size leave gaps.
};

std::string first_or_none(const std::vector<std::string>& delimiters) {
  return delimiters.empty() ? "" : delimiters.front();
}

std::string gap_after(const Metadata& metadata, size_t index, char filler) {
  int64_t size = 0;
  if (index + 1 < metadata.fields.size()) {
    size = metadata.fields[index + 1].shift;
    if (size < 0) throw unsupported("writing fields that overlap is not supported");
  } else {
    size = metadata.record_size;
    for (const FieldMetadata& field : metadata.fields) size -= int64_t{field.size} + field.shift;
  }
  std::string gap(std::max<int64_t>(size, 0), filler);
  return gap;
}

std::string heading(const FieldMetadata& field, const Spelled& spelled, const std::string& delimiter) {
  if (field.version == Version::V23) return field.name + (field.is_fixed() ? ";" : "") + delimiter;
  if (field.is_fixed()) return fixed_heading(field.label, field.size, spelled.padding) + delimiter;
  const std::string& quote = spelled.quote;
  return quote + (quote.empty() ? field.label : replace_all(field.label, quote, quote + quote)) + quote + delimiter;
}

void write(NodeContext& node, const WriterOptions& options, const Spelled& spelled) {
  const Records& input = node.input();
  const Metadata& metadata = input.metadata;
  const std::vector<size_t> written = written_fields(metadata, options.excluded_fields);
  TextOutput output;
  output.spelling.quote = spelled.quote;
  const auto add = [&](const std::string& name, const Expr& text, delimited::Spelling::Field spelling) {
    output.names.push_back(name);
    output.values.push_back(text);
    output.spelling.fields.push_back(std::move(spelling));
  };
  if (const int shift = metadata.fields.front().shift; spelled.gap_filler && shift > 0)
    add("", null_of(Type::String), {std::string(shift, *spelled.gap_filler)});
  for (const size_t index : written) {
    const FieldMetadata& field = metadata.fields[index];
    const bool is_last = index == written.back();
    const FieldMetadata& ending = is_last ? metadata.fields.back() : field;
    const std::string delimiter =
        first_or_none(is_last && ending.is_fixed() ? metadata.record_delimiters : ending.delimiters);
    if (delimiter.empty() && !field.is_fixed() && !is_last)
      throw invalid("the field {} of the record {} has no delimiter", shown(field.name), shown(metadata.name));
    const Expr text = written_text(node, input, index);
    if (field.is_fixed()) {
      const std::string gap = spelled.gap_filler ? gap_after(metadata, index, *spelled.gap_filler) : "";
      add(field.name, fixed_text(text, field, field.size, spelled.padding), {gap + delimiter});
      output.padded_row_bytes += field.size + gap.size();
    } else {
      const bool is_quoted = !spelled.quote.empty() && field.type != FieldType::Byte;
      add(field.name, text, {delimiter, is_quoted ? delimited::Quoting::Always : delimited::Quoting::Never});
    }
    if (options.header) output.header += heading(field, spelled, delimiter);
  }
  write_records(node, options, std::move(output));
}

struct UniversalOptions : WriterOptions {
  std::optional<std::string> quoted;
  std::string quote_char;
  static void describe(OptionSet<UniversalOptions>& set) {
    WriterOptions::describe(set);
    set.add("quotedStrings", &UniversalOptions::quoted).doc("Puts every field in quotes. Unset: as the record says.");
    set.add("quoteChar", &UniversalOptions::quote_char).doc("The quote, by default \".");
  }
};

void bind_universal(const UniversalOptions& options, NodeContext& node) {
  const Metadata& metadata = node.input().metadata;
  Spelled spelled{.padding = {node.version() == Version::V23 ? options.charset : ""}};
  if (options.quoted ? is_yes(*options.quoted) : metadata.quoted_strings) {
    const std::string& quote = options.quoted ? options.quote_char : metadata.quote_char;
    spelled.quote = quote.empty() || quote == "both" ? "\"" : quote;
  }
  write(node, options, spelled);
}

void bind_delimited(const WriterOptions& options, NodeContext& node) { write(node, options, {}); }

struct FixedOptions : WriterOptions {
  std::string field_filler = " ", record_filler = "=";
  bool aligns_left = true;
  static void describe(OptionSet<FixedOptions>& set) {
    WriterOptions::describe(set);
    set.add("fieldFiller", &FixedOptions::field_filler).tag("fieldFiller").tag("filler").doc("Pads a field.");
    set.add("recordFiller", &FixedOptions::record_filler).doc("Fills the gaps between fields.");
    set.add("leftAlign", &FixedOptions::aligns_left).doc("Pads on the right, numbers too. Otherwise on the left.");
  }
};

char filler_of(const std::string& text) {
  const char filler = unescaped(text).front();
  if (static_cast<unsigned char>(filler) > '~')
    throw unsupported("the filler {} is not supported, as it is not ASCII", shown(text));
  return filler;
}

void bind_fixed(const FixedOptions& options, NodeContext& node) {
  for (const FieldMetadata& field : node.input().metadata.fields) {
    if (!field.is_fixed()) throw invalid("the field {} has no fixed size", shown(field.name));
  }
  write(
      node, options,
      {"", {options.charset, filler_of(options.field_filler), !options.aligns_left}, filler_of(options.record_filler)});
}

const Component universal = define_component("DATA_WRITER", bind_universal)
                                .also("FLAT_FILE_WRITER")
                                .ports(1, 1)
                                .doc("Writes delimited, fixed-length or mixed records.");
const Component only_delimited = define_component("DELIMITED_DATA_WRITER", bind_delimited)
                                     .also("DELIMITED_DATA_WRITER_NIO")
                                     .ports(1, 1)
                                     .doc("Writes each field followed by its delimiter, without quotes.");
const Component only_fixed = define_component("FIXLEN_DATA_WRITER", bind_fixed)
                                 .also("FIXLEN_DATA_WRITER_NIO")
                                 .ports(1, 1)
                                 .doc("Pads or cuts each field to its size in bytes.");

}  // namespace
}  // namespace samovar::clover
