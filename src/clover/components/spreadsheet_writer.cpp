#include "clover/sheet_mapping.hpp"
#include "clover/sheet_writing.hpp"

namespace samovar::clover {
namespace {

enum class Mode { Overwrite, Insert, Append, ReplaceSheet, Create };
enum class Clearing { Nothing, Sheet, AllSheets };

struct Options : SheetWriterOptions, MappingOptions {
  std::string sheet;
  Mode mode = Mode::Overwrite;
  Clearing clearing = Clearing::Nothing;
  FilePath template_url;
  static void describe(OptionSet<Options>& set) {
    SheetWriterOptions::describe(set);
    set.add("sheet", &Options::sheet)
        .doc("A name, a number from 0, or fields such as `$year` whose values name it. Unset: a new sheet.");
    set.add("writeMode", &Options::mode,
            {{"OVERWRITE_SHEET_IN_MEMORY", Mode::Overwrite},
             {"OVERWRITE_IN_SHEET_IN_MEMORY", Mode::Overwrite},
             {"INSERT_INTO_SHEET_IN_MEMORY", Mode::Insert},
             {"APPEND_TO_SHEET_IN_MEMORY", Mode::Append},
             {"OVERWRITE_SHEET_IN_STREAM", Mode::ReplaceSheet},
             {"CREATE_FILE_IN_MEMORY", Mode::Create},
             {"CREATE_FILE_IN_STREAM", Mode::Create}})
        .doc("What becomes of the cells, the sheet or the file that exists.");
    set.add("existingSheetsActions", &Options::clearing,
            {{"DO_NOTHING", Clearing::Nothing},
             {"CLEAR_SHEETS", Clearing::Sheet},
             {"REMOVE_SHEETS", Clearing::AllSheets},
             {"REPLACE_ALL_SHEETS", Clearing::AllSheets}})
        .doc("What is removed first.");
    set.add("templateFileURL", &Options::template_url).doc("The file starts as a copy of this workbook.");
    MappingOptions::describe(set);
  }
};

// The field of each column, by the column's number.
std::map<uint32_t, size_t> fields_of(const SheetMapping& mapping, const Metadata& metadata, std::vector<size_t> left) {
  std::map<uint32_t, size_t> fields;
  for (uint32_t i = 0; mapping.columns.empty() && i < left.size(); ++i) fields[i] = left[i];
  for (const auto& [number, way, name] : mapping.columns) {
    if (way == SheetMapping::Way::Name) throw unsupported("a writer's mapping by name is not supported");
    if (way == SheetMapping::Way::Field) std::erase(left, fields[number] = metadata.require(name));
  }
  auto next = left.begin();
  for (const SheetMapping::Column& column : mapping.columns) {
    if (column.way != SheetMapping::Way::Field && next != left.end()) fields[column.number] = *next++;
  }
  return fields;
}

void bind(const Options& options, NodeContext& node) {
  const SheetMapping mapping = load_mapping(node, options);
  if (mapping.strides)
    throw unsupported("writing records in columns, or in several rows each, is not supported")
        .at({.option = "mapping"});
  const std::optional<int64_t> number = parse_integer(options.sheet);
  WorkbookOutput output = workbook_output(node, options, number ? "" : options.sheet);
  if (!options.template_url.empty()) output.template_path = node.path(options.template_url);
  const bool has_template = !output.template_path.empty();
  output.reuses_file = !has_template && options.mode != Mode::Create && options.clearing != Clearing::AllSheets;
  output.header_on_empty_sheet = mapping.writes_titles && mapping.first_row > mapping.title_row;
  output.header_on_earlier_output = output.header_on_template =
      output.header_on_empty_sheet && options.mode != Mode::Append;

  using Start = excel::SheetLayout::Start;
  excel::SheetLayout& layout = output.layout;
  if (number) layout.number = std::max<int64_t>(*number, 0);
  layout.replaces_sheet = options.mode == Mode::ReplaceSheet || options.clearing == Clearing::Sheet;
  layout.cell.row = mapping.title_row;
  layout.first_data_row = mapping.first_row;
  if (options.mode == Mode::Append) layout.start = has_template ? Start::AfterColumns : Start::AfterRows;
  layout.pushes_down = options.mode == Mode::Insert;
  layout.fits_widths = !has_template;
  layout.keeps_styles = has_template;

  const Metadata& metadata = node.input().metadata;
  uint32_t next = 0;
  for (const auto& [column, field] : at_place({.option = "mapping"}, [&] {
         return fields_of(mapping, metadata, written_fields(metadata, options.excluded_fields));
       })) {
    add_column(node, field, output);
    layout.columns.back().gap = column - std::exchange(next, column + 1);
  }
  write_workbooks(node, chosen_records(node, options), std::move(output));
}

const Component registration = define_component("SPREADSHEET_WRITER", bind)
                                   .ports(1, 0)
                                   .doc("Writes to the sheets of a workbook by a mapping of their titles.");

}  // namespace
}  // namespace samovar::clover
