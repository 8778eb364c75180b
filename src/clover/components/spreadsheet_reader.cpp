#include "clover/sheet_mapping.hpp"
#include "clover/sheet_reading.hpp"

namespace samovar::clover {
namespace {

using Way = SheetMapping::Way;

struct Options : SheetReaderOptions, MappingOptions {
  std::string sheet = "0";
  static void describe(OptionSet<Options>& set) {
    SheetReaderOptions::describe(set);
    set.add("sheet", &Options::sheet).doc("Sheets to read, between semicolons: names with * and ?, or numbers from 0.");
    MappingOptions::describe(set);
  }
};

ErrorFields error_fields(const BadRecord& bad) {
  const Expr unknown = null_of(Type::String);
  return {
      {bad.number, bad.file, bad.original, bad.field, bad.field_name, unknown, bad.text, unknown, unknown, bad.message},
      "the record's number, the file, the sheet, the field's number and name, the cell's place, value, type and "
      "format, and the message"};
}

void bind(const Options& options, NodeContext& node) {
  const SheetMapping mapping = load_mapping(node, options);
  SheetTable table{.sheets = split(options.sheet, ";"),
                   .title_row = mapping.title_row,
                   .first_row = (mapping.strides ? 0 : mapping.first_row) +
                                std::clamp<int64_t>(options.skipped_in_sheet, 0, INT32_MAX),
                   .skips_empty_rows = true,
                   .strides = mapping.strides,
                   .titles = mapping.titles};
  if (!mapping.columns.empty()) table.titled_columns = table.ordered_columns.emplace();
  for (const auto& [number, way, field] : mapping.columns) {
    if (way == Way::Field) at_place({.option = "mapping"}, [&] { return node.output().require(field); });
    if (way == Way::Name || way == Way::NameOrOrder) table.titled_columns->push_back(number);
    if (way == Way::Order || way == Way::NameOrOrder) table.ordered_columns->push_back(number);
  }
  for (const FieldMetadata* field : fields_in_file(node.output())) {
    ColumnSource& source = table.fields.emplace_back(ColumnSource{.goes_by_order = true});
    const auto own = std::ranges::find(mapping.columns, field->name, &SheetMapping::Column::field);
    if (own != mapping.columns.end()) source.column = own->number;
    if (!table.titled_columns || !table.titled_columns->empty()) source.titles = {field->label, field->name};
  }
  if (node.outputs().contains(1)) table.error_fields = error_fields;
  node.emit(0, read_sheets(node, options, std::move(table)));
}

const Component registration = define_component("SPREADSHEET_READER", bind)
                                   .ports(1, 2)
                                   .doc(
                                       "Reads the sheets of workbooks by a mapping of their titles. Under the policy "
                                       "Controlled, port 1 gets the bad records.");

}  // namespace
}  // namespace samovar::clover
