#include "kettle/workbook_options.hpp"

namespace samovar::kettle {
namespace {

struct OutputField {
  InputField field, link, comment, author;
  std::string format, title, title_style, style;
  bool is_formula = false;
  static void describe(OptionSet<OutputField>& set) {
    set.add("name", &OutputField::field).required().doc("Field to write.");
    set.add("format", &OutputField::format).doc("Excel's number format for the cells.");
    set.add("title", &OutputField::title).doc("Its title. The default is its name.");
    set.add("title_style_cell", &OutputField::title_style)
        .tag("titleStyleCell")
        .doc("Cell whose style the title gets.");
    set.add("style_cell", &OutputField::style)
        .tag("styleCell")
        .doc("Cell whose style the values get, such as Styles!B3.");
    set.add("formula", &OutputField::is_formula).doc("The values are formulas. Only for .xlsx.");
    set.add("hyperlink_field", &OutputField::link)
        .tag("hyperlinkField")
        .doc("Field with a web address, a file, or a place such as 'Sheet 2'!A1.");
    set.add("comment_field", &OutputField::comment)
        .tag("commentField")
        .doc("Field with a comment on the cell. Only for .xlsx.");
    set.add("comment_author_field", &OutputField::author).tag("commentAuthorField").doc("Field with its author.");
  }
};

enum class IfExists { Reuse, New };
enum class Method { Overwrite, Push };

struct Options : WorkbookOptions {
  IfExists if_file_exists = IfExists::Reuse, if_sheet_exists = IfExists::Reuse;
  Method method = Method::Overwrite;
  std::string start = "A1", template_sheet;
  bool appends = false, omits_header = false, activates = false, keeps_styles = false;
  bool uses_template_sheet = false, hides_template = false, recalculates = false;
  int offset = 0, empty_rows = 0;
  std::vector<OutputField> fields;
  static void describe(OptionSet<Options>& set) {
    WorkbookOptions::describe(set);
    const Choices<IfExists> ways = {{"reuse", IfExists::Reuse}, {"new", IfExists::New}};
    set.add("if_file_exists", &Options::if_file_exists, ways).tag("file/if_file_exists").doc("Changes or replaces it.");
    set.add("if_sheet_exists", &Options::if_sheet_exists, ways)
        .tag("file/if_sheet_exists")
        .doc("Changes or replaces it.");
    set.add("use_template_sheet", &Options::uses_template_sheet)
        .tag("template/sheet_enabled")
        .doc("A new sheet starts as a copy of another.");
    set.add("template_sheet", &Options::template_sheet).tag("template/sheetname").variables().doc("That sheet.");
    set.add("hide_template_sheet", &Options::hides_template).tag("template/hidden").doc("Hides it.");
    set.add("make_active", &Options::activates).tag("makeSheetActive").doc("The workbook opens at the sheet.");
    set.add("starting_cell", &Options::start).tag("startingCell").variables().doc("Where the table starts.");
    set.add("method", &Options::method, {{"overwrite", Method::Overwrite}, {"push", Method::Push}})
        .tag("rowWritingMethod")
        .lenient()
        .doc("Overwrites the cells there, or pushes their rows down.");
    set.add("keep_styles", &Options::keeps_styles)
        .tag("leaveExistingStylesUnchanged")
        .doc("Cells that exist keep their style.");
    set.add("recalculate", &Options::recalculates)
        .tag("forceFormulaRecalculation")
        .doc("Has the old formulas calculated anew when the file is opened.");
    set.add("append", &Options::appends).tag("appendLines").doc("Starts below the last row of a sheet that exists.");
    set.add("append_offset", &Options::offset).tag("appendOffset").doc("Moves the start on such a sheet by some rows.");
    set.add("append_empty", &Options::empty_rows).tag("appendEmpty").doc("Empty rows to leave there.");
    set.add("omit_header", &Options::omits_header).tag("appendOmitHeader").doc("Writes no header on such a sheet.");
    set.add("fields", &Options::fields).tag("fields/field").doc("The fields to write. Without any, all.");
  }
};

void add_field(const OutputField& listed, StepContext& step, const Fields& fields, WorkbookOutput& output) {
  if (listed.is_formula && !output.is_xlsx) {
    throw unsupported("formulas can be written only to .xlsx")
        .at({.line = listed.field.place.line, .option = "formula"});
  }
  output.layout.columns.push_back({listed.title.empty() ? listed.field.text : listed.title,
                                   {{}, listed.title_style},
                                   {{listed.format.starts_with("Image") ? "" : listed.format}, listed.style}});
  if (step.input().has_no_rows) return;
  const ColumnIndex index = require(fields.schema(), listed.field);
  const auto text = [&](const InputField& field) {
    return field.empty() ? nullptr : fields.as(Type::String, require(fields, field));
  };
  WorkbookOutput::Value value{listed.is_formula ? text(listed.field) : cell_value(fields, index, true),
                              listed.is_formula, text(listed.link)};
  // Kettle leaves comments out of an .xls file.
  if (output.is_xlsx && !listed.comment.empty()) {
    value.comment = text(listed.comment);
    value.author = listed.author.empty() ? constant_text_of("Kettle PDI") : text(listed.author);
  }
  output.values.push_back(std::move(value));
}

void bind(const Options& options, StepContext& step) {
  WorkbookOutput output = workbook_output(options, step);
  output.is_xlsx = equals_ignoring_case(options.extension, "xlsx");
  output.reuses_file = options.if_file_exists == IfExists::Reuse;
  output.header_on_new_sheet = output.header_on_template = options.header;
  output.header_on_earlier_output = options.header && !options.omits_header;
  output.header_without_rows = !options.fields.empty();
  if (options.appends) output.part_rows = 0;

  excel::SheetLayout& layout = output.layout;
  const std::optional<excel::Position> start = excel::parse_position(trimmed(options.start));
  if (!start) throw invalid("{} is not a cell such as B3", shown(options.start)).at({.option = "starting_cell"});
  layout.cell = *start;
  layout.replaces_sheet = options.if_sheet_exists == IfExists::New;
  if (options.uses_template_sheet) layout.template_sheet = options.template_sheet;
  layout.hides_template = options.uses_template_sheet && options.hides_template;
  layout.activates = options.activates;
  if (options.appends) layout.start = excel::SheetLayout::Start::AfterRows;
  layout.recalculates = options.recalculates;
  layout.offset = options.offset;
  layout.empty_rows = options.empty_rows;
  layout.pushes_down = options.method == Method::Push;
  layout.keeps_styles = options.keeps_styles;

  const Fields fields = step.fields();
  for (const OutputField& listed : options.fields) add_field(listed, step, fields, output);
  for (ColumnIndex i = 0; options.fields.empty() && i < fields.size(); ++i) {
    layout.columns.push_back({fields.schema()[i].name});
    output.values.push_back({cell_value(fields, i, true)});
  }
  step.emit(write_workbooks(step, step.input(), std::move(output)));
}

const Step registration = define_step("TypeExitExcelWriterStep", bind)
                              .doc("Writes to a sheet of a new or an existing .xlsx or .xls workbook.");

}  // namespace
}  // namespace samovar::kettle
