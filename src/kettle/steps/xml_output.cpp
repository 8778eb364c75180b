#include "base/strings.hpp"
#include "expr/convert.hpp"
#include "expr/functions/logic.hpp"
#include "expr/lift_texts.hpp"
#include "formats/xml/escaping.hpp"
#include "kettle/output_name.hpp"
#include "kettle/xml_field.hpp"
#include "operators/write_text_files.hpp"

namespace samovar::kettle {
namespace {

enum class Content { Element, Attribute };

struct OutputField : XmlField {
  Content content = Content::Element;
  static void describe(OptionSet<OutputField>& set) {
    XmlField::describe(set);
    set.add("content_type", &OutputField::content, {{"Element", Content::Element}, {"Attribute", Content::Attribute}})
        .doc("A child of the row's element, or an attribute of it.");
  }
};

struct Options : OutputName {
  std::string encoding = "UTF-8", name_space, main_element, row_element;
  bool omits_nulls = false, is_zipped = false, to_servlet = false;
  int64_t split_every = 0;
  std::vector<OutputField> fields;
  static void describe(OptionSet<Options>& set) {
    OutputName::describe(set);
    set.add("encoding", &Options::encoding).doc("Encoding of the file. Other characters become references.");
    set.add("name_space", &Options::name_space).doc("Default namespace of the document.");
    set.add("xml_main_element", &Options::main_element).required().doc("Name of the top element.");
    set.add("xml_repeat_element", &Options::row_element).required().doc("Name of each row's element.");
    set.add("omit_null_values", &Options::omits_nulls)
        .tag("file/omit_null_values")
        .doc("Leaves out the elements of nulls.");
    set.add("zipped", &Options::is_zipped).tag("file/zipped").doc("Writes NAME.zip, which holds NAME.xml.");
    set.add("split_every", &Options::split_every)
        .tag("file/splitevery")
        .doc("Rows of each file. The names get _00001 and so on.");
    set.add("servlet_output", &Options::to_servlet).tag("file/servlet_output").doc("Writes to standard output.");
    set.add("fields", &Options::fields)
        .tag("fields/field")
        .doc("The fields to write. Without any, all in their own format.");
  }
};

// What stands round a value, and what stands for a null.
struct Slot {
  std::string before, after, for_null;
};

// Kettle writes any name as it is, which gives a file that no program can read.
std::string fit_name(const std::string& wanted, const StepContext& step) {
  std::string name;
  for (std::string_view rest = wanted; !rest.empty();) {
    const char32_t code = take_code_point(rest);
    if (name.empty() && xml::fits_name(code, false) && !xml::fits_name(code, true)) name = "_";
    append_utf8(name, xml::fits_name(code, false) ? code : U'_');
  }
  xml::require_name(name);
  if (name != wanted)
    step.run().log.write(LogLevel::Minimal, step.name(),
                         fmt::format("warning: {} is no XML name, and is written as {}", shown(wanted), name));
  return name;
}

class RowMarkup {
 public:
  RowMarkup(const Options& options, StepContext& step)
      : options_(options), step_(step), escaper_(xml::Escaper::Style::Stream, options.encoding) {}

  void add(const std::string& wanted, const Operand& operand, bool is_attribute) {
    const auto& [field, value] = operand;
    const std::string name = fit_name(wanted, step_);
    const bool omits_null = options_.omits_nulls && !options_.fields.empty();
    Expr text = convert(value, Type::String, field.format, step_.settings());
    if (omits_null && !is_attribute) text = fn::null_if(fn::is_null(value, step_.settings().empty_is_null), text);
    texts_.push_back(for_field(field.name, escaper_.escaped(text, is_attribute)));
    if (is_attribute) {
      const std::string start = fmt::format(" {}=\"", name);
      if (std::ranges::count(slots_, start, &Slot::before) > 0)
        throw invalid("there are two attributes named {}", shown(name));
      const bool spells_null =
          field.type == Type::String && step_.variables().is_on("KETTLE_COMPATIBILITY_XML_OUTPUT_NULL_VALUES");
      slots_.push_back({start, "\"", spells_null ? start + "null\"" : ""});
      attributes_.push_back(slots_.size() - 1);
    } else {
      const std::string_view gap = slots_.empty() ? "" : " ";
      slots_.push_back({fmt::format("{}<{}>", gap, name), fmt::format("</{}>", name),
                        omits_null ? std::string(gap) : fmt::format("{}<{} />", gap, name)});
      elements_.push_back(slots_.size() - 1);
    }
  }

  Expr finish() {
    const std::string element = fit_name(options_.row_element, step_);
    const auto write = [slots = slots_, attributes = attributes_, elements = elements_, start = "<" + element,
                        end = "</" + element + ">\n"](std::string& out, TextValues values) {
      const auto fill = [&](size_t i) {
        values[i] ? ((out += slots[i].before) += *values[i]) += slots[i].after : out += slots[i].for_null;
      };
      out = start;
      std::ranges::for_each(attributes, fill);
      const size_t tag_size = (out += '>').size();
      std::ranges::for_each(elements, fill);
      out.size() > tag_size ? out += end : out.replace(tag_size - 1, 1, " />\n");
    };
    return lift_texts("xml_element", Purity::Total, write, texts_);
  }

 private:
  const Options& options_;
  StepContext& step_;
  xml::Escaper escaper_;
  std::vector<Slot> slots_;
  std::vector<size_t> attributes_, elements_;
  std::vector<Expr> texts_;
};

void bind(const Options& options, StepContext& step) {
  Stream input = step.input();
  const Fields fields = step.fields();
  RowMarkup row(options, step);
  for (size_t i = 0; i < fields.size() && options.fields.empty(); ++i) row.add(fields[i].field.name, fields[i], false);
  for (const OutputField& listed : input.has_no_rows ? std::span<const OutputField>() : options.fields) {
    const ColumnIndex index = require(fields.schema(), listed.field);
    Operand operand = fields[index];
    listed.apply_to(operand.field.format);
    Format& passed_on = input.schema[index].format;
    passed_on.length = operand.field.format.length = listed.length;
    passed_on.precision = operand.field.format.precision = listed.precision;
    at_place(listed.field.place, [&] { row.add(listed.xml_name(), operand, listed.content == Content::Attribute); });
  }

  TextOutput output = whole_rows(row.finish());
  output.charset = options.encoding;
  const std::string root = fit_name(options.main_element, step);
  output.header = fmt::format("<?xml version='1.0' encoding='{}'?>\n<{}", options.encoding, root);
  if (!options.name_space.empty())
    xml::Escaper(xml::Escaper::Style::Stream).append_attribute(output.header, "xmlns", options.name_space);
  output.header += ">\n";
  output.footer = "</" + root + ">\n";
  output.header_without_rows = true;
  if (options.to_servlet) {
    output.files = standard_output();
  } else {
    OutputName name = options;
    if (options.is_zipped) zip_each_file(name, output, step.settings());
    output.files = output_files(name, step, {.create_folder = true},
                                {.part_digits = options.split_every > 0 ? 5 : 0, .first_part = 1});
    output.part_rows = std::max<int64_t>(options.split_every, 0);
  }
  step.emit(write_text_files(step, input, std::move(output)));
}

const Step registration = define_step("XMLOutput", bind).doc("Writes rows to an XML file.");

}  // namespace
}  // namespace samovar::kettle
