#include "clover/keys.hpp"
#include "clover/sheet_reading.hpp"

namespace samovar::clover {
namespace {

struct Options : SheetReaderOptions {
  std::string sheet_name, sheet_number;
  int title_row = 0, start_row = -1, final_row = -1;
  InputField field_map;
  static void describe(OptionSet<Options>& set) {
    SheetReaderOptions::describe(set);
    set.add("sheetName", &Options::sheet_name).doc("Sheets to read. It may have * and ?.");
    set.add("sheetNumber", &Options::sheet_number)
        .doc("The same by number from 0, such as 0,2-4 or *. The default is the first.");
    set.add("metadataRow", &Options::title_row).doc("Row, from 1, with the titles by which fields find their columns.");
    set.add("startRow", &Options::start_row).doc("First row to read: from 1 in version 2.3, and from 0 later.");
    set.add("finalRow", &Options::final_row).doc("First row not to read, counted in the same way.");
    set.add("fieldMap", &Options::field_map)
        .doc("Such as `$id:=#B;$name:=Title`, or just the fields in the order of the columns.");
  }
};

std::vector<ColumnSource> sources_of(const Options& options, const Metadata& metadata) {
  std::vector<ColumnSource> sources(metadata.fields.size());
  for (uint32_t i = 0; options.field_map.empty() && i < sources.size(); ++i) {
    sources[i] = options.title_row > 0 ? ColumnSource{.titles = {metadata.fields[i].name}} : ColumnSource{i};
  }
  uint32_t next = 0;
  for (const std::string& part : key_parts(options.field_map.text)) {
    const std::vector<std::string> sides = split(replace_all(part, ":=", "="), "=");
    ColumnSource& source = sources[metadata.require(sides[0].substr(sides[0].starts_with('$') ? 1 : 0))];
    if (sides.size() == 1) {
      source.column = next++;
    } else if (sides[1].starts_with('$') || sides[1].starts_with('#')) {
      source.column = excel::column_number(sides[1].substr(1));
    } else {
      if (options.title_row <= 0) throw invalid("the title {} needs a metadataRow", shown(sides[1]));
      source.titles = {sides[1]};
    }
  }
  std::vector<ColumnSource> in_file;
  for (const FieldMetadata* field : fields_in_file(metadata))
    in_file.push_back(sources[field - metadata.fields.data()]);
  return in_file;
}

void bind(const Options& given, NodeContext& node) {
  Options options = given;
  const bool is_early = node.version() == Version::V23;
  const bool goes_by_name = !options.sheet_name.empty() && (!is_early || options.sheet_number.empty());
  SheetTable table{.sheets = goes_by_name ? std::vector{options.sheet_name}
                                          : split(options.sheet_number.empty() ? "0" : options.sheet_number, ","),
                   .may_be_numbers = !goes_by_name,
                   .title_row = options.title_row - 1,
                   .fields = at_place(options.field_map.place, [&] { return sources_of(options, node.output()); })};
  if (is_early) {
    table.first_row = options.start_row > 1 ? options.start_row - 1 : options.title_row;
  } else {
    const bool says_where = options.start_row >= 0 || options.skipped_in_sheet >= 0;
    table.first_row = says_where
                          ? std::max(options.start_row, 0) + std::clamp<int64_t>(options.skipped_in_sheet, 0, INT32_MAX)
                          : options.title_row;
    if (options.skipped_in_file < 0) options.skipped_in_file = node.output().skip_source_rows.value_or(0);
  }
  if (options.final_row >= 0) table.end_row = options.final_row - (is_early ? 1 : 0);
  node.broadcast(read_sheets(node, options, std::move(table)));
}

const Component registration =
    define_component("XLS_READER", bind).doc("Reads the sheets of .xls, .xlsx and .ods workbooks.");

}  // namespace
}  // namespace samovar::clover
