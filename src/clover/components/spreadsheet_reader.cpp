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

void bind(const Options& options, NodeContext& node) {
  if (node.outputs().contains(1))
    throw unsupported("its error port is not supported. Set dataPolicy to log bad records");
  const SheetMapping mapping = load_mapping(node, options);
  SheetTable table{.sheets = split(options.sheet, ";"),
                   .title_row = mapping.title_row,
                   .first_row = mapping.first_row + std::clamp<int64_t>(options.skipped_in_sheet, 0, INT32_MAX)};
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
  node.emit(0, read_sheets(node, options, std::move(table)));
}

const Component registration = define_component("SPREADSHEET_READER", bind)
                                   .ports(1, 2)
                                   .doc("Reads the sheets of workbooks by a mapping of their titles.");

}  // namespace
}  // namespace samovar::clover
