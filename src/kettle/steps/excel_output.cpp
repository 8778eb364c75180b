#include "formats/excel/number_formats.hpp"
#include "kettle/workbook_options.hpp"

namespace samovar::kettle {
namespace {

// These hold the numbers that the .xls format has for their words.
enum class Colour {};
enum class Underline {};
enum class Rotation {};
enum class Alignment {};
enum class Font { Arial, Courier, Tahoma, Times };
constexpr std::array<std::string_view, 4> font_names = {"Arial", "Courier New", "Tahoma", "Times New Roman"};

template <class Enum>
Choices<Enum> numbered(std::initializer_list<std::pair<std::string_view, int>> words) {
  Choices<Enum> choices;
  for (const auto& [word, number] : words) choices.emplace_back(word, static_cast<Enum>(number));
  return choices;
}

Choices<Colour> colours() {
  return numbered<Colour>({{"none", 0},
                           {"black", 8},
                           {"white", 9},
                           {"red", 10},
                           {"bright_green", 11},
                           {"blue", 12},
                           {"yellow", 13},
                           {"pink", 14},
                           {"turquoise", 15},
                           {"dark_red", 16},
                           {"green", 17},
                           {"dark_blue", 18},
                           {"dark_yellow", 19},
                           {"violet", 20},
                           {"teal", 21},
                           {"grey_25pct", 22},
                           {"grey_50pct", 23},
                           {"periwinklepct", 24},
                           {"plum", 61},
                           {"ivory", 26},
                           {"light_turquoise", 41},
                           {"dark_purple", 28},
                           {"coral", 29},
                           {"ocean_blue", 30},
                           {"ice_blue", 31},
                           {"turqoise", 15},
                           {"sky_blue", 40},
                           {"light_green", 42},
                           {"very_light_yellow", 43},
                           {"pale_blue", 44},
                           {"rose", 45},
                           {"lavender", 46},
                           {"tan", 47},
                           {"light_blue", 48},
                           {"aqua", 49},
                           {"lime", 50},
                           {"gold", 51},
                           {"light_orange", 52},
                           {"orange", 53},
                           {"blue_grey", 54},
                           {"grey_40pct", 55},
                           {"dark_teal", 56},
                           {"sea_green", 57},
                           {"dark_green", 58},
                           {"olive_green", 59},
                           {"brown", 60},
                           {"grey_80pct", 63}});
}

struct Appearance {
  Font header_font = Font::Arial, row_font = Font::Arial;
  int header_size = 10, row_size = 10, header_height = 255;
  bool is_bold = false, is_italic = false;
  Colour header_colour{}, header_background{}, row_colour{}, row_background{};
  Underline underline{};
  Rotation rotation{};
  Alignment alignment{1};
  std::string image;

  static void describe(OptionSet<Appearance>& set) {
    const Choices<Font> fonts = {
        {"arial", Font::Arial}, {"courier", Font::Courier}, {"tahoma", Font::Tahoma}, {"times", Font::Times}};
    set.add("header_font_name", &Appearance::header_font, fonts).lenient().doc("Font of the titles.");
    set.add("header_font_size", &Appearance::header_size).variables().doc("Their size in points.");
    set.add("header_font_bold", &Appearance::is_bold).doc("Makes them bold.");
    set.add("header_font_italic", &Appearance::is_italic).doc("Makes them italic.");
    set.add("header_font_underline", &Appearance::underline,
            numbered<Underline>(
                {{"no", 0}, {"single", 1}, {"single_accounting", 0x21}, {"double", 2}, {"double_accounting", 0x22}}))
        .lenient()
        .doc("Their underline.");
    set.add("header_font_orientation", &Appearance::rotation,
            numbered<Rotation>({{"horizontal", 0},
                                {"minus_45", 135},
                                {"minus_90", 180},
                                {"plus_45", 45},
                                {"plus_90", 90},
                                {"stacked", 255},
                                {"vertical", 255}}))
        .lenient()
        .doc("Their direction.");
    set.add(
           "header_alignment", &Appearance::alignment,
           numbered<Alignment>({{"left", 1}, {"right", 3}, {"center", 2}, {"fill", 4}, {"general", 0}, {"justify", 5}}))
        .lenient()
        .doc("Their alignment.");
    set.add("header_font_color", &Appearance::header_colour, colours()).lenient().doc("Their colour.");
    set.add("header_background_color", &Appearance::header_background, colours()).lenient().doc("Their background.");
    set.add("header_row_height", &Appearance::header_height).variables().doc("Their row's height, in 1/20 points.");
    set.add("header_image", &Appearance::image).doc("Kettle shows it only in split files; there it is not supported.");
    set.add("row_font_name", &Appearance::row_font, fonts).lenient().doc("Font of the rows.");
    set.add("row_font_size", &Appearance::row_size).variables().doc("Their size in points.");
    set.add("row_font_color", &Appearance::row_colour, colours()).lenient().doc("Their colour.");
    set.add("row_background_color", &Appearance::row_background, colours()).lenient().doc("Their background.");
  }

  excel::Look of_titles() const {
    return {std::string(font_names[static_cast<size_t>(header_font)]),
            header_size,
            is_bold,
            is_italic,
            static_cast<int>(underline),
            static_cast<int>(header_colour),
            static_cast<int>(header_background),
            static_cast<int>(alignment),
            static_cast<int>(rotation)};
  }
  excel::Look of_rows() const {
    return {.font = std::string(font_names[static_cast<size_t>(row_font)]),
            .points = row_size,
            .colour = static_cast<int>(row_colour),
            .background = static_cast<int>(row_background)};
  }
};

struct OutputField {
  InputField field;
  std::string mask;
  static void describe(OptionSet<OutputField>& set) {
    set.add("name", &OutputField::field).required().doc("Field to write.");
    set.add("format", &OutputField::mask).doc("Mask by which the cells show a number or date.");
  }
};

struct Options : WorkbookOptions {
  bool append = false, null_is_blank = false;
  std::vector<OutputField> fields;
  Appearance appearance;
  static void describe(OptionSet<Options>& set) {
    WorkbookOptions::describe(set);
    set.add("append", &Options::append).doc("Adds to a file that exists: below the sheet's rows, or as a new sheet.");
    set.add("null_is_blank", &Options::null_is_blank)
        .tag("file/nullisblank")
        .doc("Null is an empty cell, not empty text.");
    set.add("fields", &Options::fields).tag("fields/field").doc("The fields to write. Without any, all.");
    set.add("custom", &Options::appearance).doc("Fonts and colours.");
  }
};

std::string cell_format(Type type, std::string_view mask) {
  if (!is_numeric(type) && type != Type::Date) return {};
  if (mask.empty()) return type == Type::Date ? "m/d/yy h:mm" : "#,###.00";
  return excel::format_for_mask(mask, type == Type::Date);
}

void bind(const Options& options, StepContext& step) {
  const Appearance& appearance = options.appearance;
  if (!appearance.image.empty() && options.split_every > 0) {
    throw unsupported("an image above split files is not supported").at({.option = "header_image"});
  }
  WorkbookOutput output = workbook_output(options, step);
  output.reuses_file = options.append;
  output.writes_null_as_text = !options.null_is_blank;
  output.header_on_new_sheet = true;  // Kettle 8.2 does this whatever the option says.
  output.header_on_template = options.header;
  output.layout.start = excel::SheetLayout::Start::AfterColumns;
  if (options.uses_template) output.layout.template_sheet = "";
  if (appearance.header_height > 0 && appearance.header_height != Appearance().header_height) {
    output.layout.header_properties = excel::xls_row_height(appearance.header_height);
  }

  const Fields fields = step.fields();
  const auto add = [&](ColumnIndex index, const std::string& title, std::string_view mask) {
    const std::string format = cell_format(fields.schema()[index].type, mask);
    output.layout.columns.push_back({title, {{.look = appearance.of_titles()}}, {{format, appearance.of_rows()}}});
    output.values.push_back({cell_value(fields, index, false)});
  };
  for (ColumnIndex i = 0; options.fields.empty() && i < fields.size(); ++i) add(i, fields.schema()[i].name, {});
  for (const auto& [field, mask] : options.fields) {
    if (!step.input().has_no_rows) add(require(fields.schema(), field), field.text, mask);
  }
  step.emit(write_workbooks(step, step.input(), std::move(output)));
}

const Step registration = define_step("ExcelOutput", bind).doc("Writes an .xls workbook.");

}  // namespace
}  // namespace samovar::kettle
