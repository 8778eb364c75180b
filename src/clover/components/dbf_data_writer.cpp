#include "clover/code_pages.hpp"
#include "clover/fixed_text.hpp"
#include "clover/values.hpp"
#include "clover/writing.hpp"
#include "formats/little_endian.hpp"

namespace samovar::clover {
namespace {

struct Options : WriterOptions {
  int kind = 3;
  static void describe(OptionSet<Options>& set) {
    WriterOptions::describe(set);
    set.add("dbfType", &Options::kind).doc("The header's first byte.");
  }
};

// The field as dBase spells it.
FieldMetadata stored(FieldMetadata field) {
  constexpr int widest = 255, date_width = 8;
  field.null_values = {""};
  if (field.type == FieldType::Date) std::tie(field.format, field.size) = std::pair("yyyyMMdd", date_width);
  if (field.type == FieldType::Boolean) std::tie(field.format, field.size) = std::pair("/T/F/", 1);
  if (field.type == FieldType::Byte)
    throw invalid("a dBase table cannot hold the bytes of the field {}", shown(field.name));
  if (field.size <= 0 || field.size > widest)
    throw invalid("the field {} needs a size from 1 to {}", shown(field.name), widest);
  return field;
}

char letter_of(const FieldMetadata& field) {
  if (field.type == FieldType::Date) return 'D';
  if (field.type == FieldType::Boolean) return 'L';
  return field.type == FieldType::String ? 'C' : 'N';
}

// The header counts the records, so a second reading of the input comes first.
void bind(const Options& options, NodeContext& node) {
  constexpr size_t entry_size = 32, name_size = 10, most_fields = 255;
  if (options.appends || options.records_per_file > 0 || options.bytes_per_file > 0 || !options.partition_key.empty())
    throw unsupported("appending to a dBase table and splitting one are not supported");
  const Stream records = chosen_records(node, options);
  const Metadata& metadata = node.input().metadata;
  const std::vector<size_t> written = written_fields(metadata, options.excluded_fields);
  if (written.size() > most_fields) throw invalid("a dBase table cannot have more than {} fields", most_fields);
  TextOutput output{{}, {{{" "}}}, {null_of(Type::String)}, {""}};
  Packed entries;
  size_t record_size = 1;
  for (const size_t index : written) {
    const FieldMetadata field = stored(metadata.fields[index]);
    const Expr text = format_value(column_at(records.schema, index), field, node.settings());
    output.values.push_back(fixed_text(text, field, field.size, {options.charset, ' ', letter_of(field) == 'N'}));
    output.names.push_back(field.name);
    output.spelling.fields.emplace_back();
    const std::string name = field.name.substr(0, name_size);
    entries.raw(name).zeros(name_size + 1 - name.size()).u8(letter_of(field)).u32(0).u8(field.size);
    entries.u8(field.type == FieldType::Decimal ? field.scale : 0).zeros(14);
    record_size += field.size;
  }
  output.footer = "\x1A";
  output.more_inputs = {records};
  output.complete = [=, kind = options.kind, page = code_page_of(options.charset)](Ports& ports,
                                                                                   TextFileLayout& layout) {
    uint64_t count = 0;
    while (const auto parcel = ports.read(1)) count += parcel->rows;
    if (count > UINT32_MAX) throw invalid("a dBase table cannot have more than {} records", UINT32_MAX);
    Packed header;
    header.u8(kind)
        .u8(70)
        .u8(1)
        .u8(1)
        .u32(count)
        .u16(entry_size + entries.bytes.size() + 1)
        .u16(record_size)
        .zeros(17)
        .u8(page)
        .zeros(2);
    layout.binary_header = header.raw(entries.bytes).u8('\r').bytes;
  };
  write_rows(node, options, records, std::move(output));
}

const Component registration =
    define_component("DBF_DATA_WRITER", bind).ports(1, 0).doc("Writes a dBase table from fields with fixed sizes.");

}  // namespace
}  // namespace samovar::clover
