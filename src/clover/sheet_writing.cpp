#include "clover/sheet_writing.hpp"

#include "clover/keys.hpp"
#include "clover/memory_targets.hpp"
#include "data/masks/field_masks.hpp"
#include "expr/functions/logic.hpp"
#include "expr/functions/text.hpp"
#include "formats/excel/number_formats.hpp"

namespace samovar::clover {
namespace {

std::string cell_format(const FieldMetadata& field) {
  const bool is_date = field.type == FieldType::Date;
  std::string_view mask = field.format;
  if (mask.starts_with("excel:")) return std::string(mask == "excel:raw" ? "" : mask.substr(6));
  if (!is_date && !is_numeric(field.field().type)) return {};
  if (mask.starts_with("java:") || mask.starts_with("joda:")) mask.remove_prefix(5);
  if (mask.starts_with("iso-8601:") || mask.starts_with("BINARY:")) mask = {};
  return mask.empty() && is_date ? "m/d/yy h:mm" : excel::format_for_mask(mask, is_date);
}

}  // namespace

WorkbookOutput workbook_output(const NodeContext& node, const SheetWriterOptions& options, const std::string& sheet) {
  if (is_in_memory(options.url)) throw unsupported("a workbook can only be written to a file").at(options.url.place);
  TextOutput place;
  choose_files(node, options, place);
  if (place.compression != TextOutput::Compression::None)
    throw unsupported("a workbook cannot be written into an archive").at(options.url.place);
  if (place.part_bytes > 0) throw unsupported("workbooks cannot be split by size").at({.option = "bytesPerFile"});
  place.files.mode.append = false;
  const bool is_named_xlsx = fold_case(options.url.text).ends_with(".xlsx");
  WorkbookOutput output{
      .files = place.files,
      .is_xlsx = options.format == WorkbookFormat::ByName ? is_named_xlsx : options.format == WorkbookFormat::Xlsx,
      .layout = {.name = sheet, .fits_widths = true},
      .zone = zone_of({}, node.settings()),
      .header_without_rows = true,
      .part_rows = place.part_rows,
      .file_key = place.file_key};
  if (!sheet.starts_with('$')) return output;
  if (output.part_rows > 0) throw unsupported("a sheet for each key together with recordsPerFile is not supported");
  std::vector<Expr> texts;
  for (const std::string& part : key_parts(sheet)) {
    const size_t field = node.input().metadata.require(part.substr(part.starts_with('$') ? 1 : 0));
    texts.push_back(fn::if_null(written_text(node, node.input(), field), constant_text_of("")));
  }
  constexpr int longest_name = 31;
  output.sheet_key = fn::slice(fn::concatenate(texts), fn::integer(0), fn::integer(longest_name));
  output.layout.name.clear();
  return output;
}

void add_column(const NodeContext& node, size_t field, WorkbookOutput& output) {
  const Records& input = node.input();
  const FieldMetadata& metadata = input.metadata.fields[field];
  const bool is_cell = metadata.container == Container::Single && metadata.type != FieldType::Byte;
  output.values.push_back({is_cell ? column_at(input.stream.schema, field) : written_text(node, input, field)});
  output.layout.columns.push_back({node.version() == Version::V23 ? metadata.name : metadata.label,
                                   {{.look = excel::Look{.is_bold = true}}},
                                   {{cell_format(metadata)}}});
}

}  // namespace samovar::clover
