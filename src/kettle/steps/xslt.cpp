#include "expr/functions/compiled.hpp"
#include "expr/functions/java_text.hpp"
#include "expr/lift_texts.hpp"
#include "kettle/file_list.hpp"
#include "kettle/xml_programs.hpp"

namespace samovar::kettle {
namespace {

struct Parameter {
  std::string name;
  InputField field;
  static void describe(OptionSet<Parameter>& set) {
    set.add("name", &Parameter::name).variables().required().doc("Name of a parameter of the stylesheet.");
    set.add("field", &Parameter::field).variables().required().doc("Field with its value. A null leaves the default.");
  }
};

struct Options {
  FilePath stylesheet;
  InputField field, stylesheet_field;
  std::string result;
  bool is_in_field = false, field_names_file = true;
  std::vector<Parameter> parameters;
  std::vector<OutputProperty> properties;
  static void describe(OptionSet<Options>& set) {
    set.add("fieldname", &Options::field).required().doc("Field with the XML text.");
    set.add("resultfieldname", &Options::result).variables().required().doc("New field for the result.");
    set.add("xslfilename", &Options::stylesheet).doc("File of the stylesheet.");
    set.add("xslfilefielduse", &Options::is_in_field).doc("Each row has its own stylesheet instead.");
    set.add("xslfilefield", &Options::stylesheet_field).doc("Field with that stylesheet.");
    set.add("xslfieldisafile", &Options::field_names_file).doc("The field holds a file's name, not the text.");
    set.add("parameters", &Options::parameters).tag("parameters/parameter").doc("Values for the stylesheet.");
    set.add("outputproperties", &Options::properties)
        .tag("outputproperties/outputproperty")
        .doc("These overrule xsl:output.");
  }
};

void bind(const Options& options, StepContext& step) {
  Fields fields = step.fields();
  const Expr source = options.is_in_field ? text_of(step, step.input(), options.stylesheet_field)
                                          : constant_text_of(step.path(options.stylesheet));
  std::vector arguments{source, text_of(step, step.input(), options.field)};
  for (const Parameter& parameter : options.parameters)
    arguments.push_back(fn::java_text(require(fields, parameter.field).value, step.settings()));
  // At the first row, since an earlier entry of the job may write the file.
  const fn::Compiled<xml::Stylesheet> stylesheets(
      null_of(Type::String), [options, &files = step.run().files](std::string_view text) {
        const bool is_text = options.is_in_field && !options.field_names_file;
        return xml::Stylesheet({is_text ? "" : files.resolve(text), text}, output_settings(options.properties),
                               opener_of(files));
      });
  const auto transform = [stylesheets, parameters = options.parameters, place = field_place(options.field.text)](
                             std::string& out, TextValues values) {
    xml::Stylesheet::Settings given;
    for (size_t i = 0; i < parameters.size(); ++i) {
      if (const auto& value = values[2 + i]) given.emplace_back(parameters[i].name, *value);
    }
    stylesheets.with(values[0].value_or(""), [&](const xml::Stylesheet& stylesheet) {
      out = reading(place, [&] { return stylesheet.apply({.text = values[1].value_or("")}, given); });
    });
  };
  fields.append({options.result},
                for_field(options.result, lift_texts("xslt", Purity::Volatile, transform, arguments)));
  step.emit(fields);
}

const Step registration =
    define_step("XSLT", bind).stateless().rejects("XSLT01").doc("Transforms XML with an XSLT 1.0 stylesheet.");

}  // namespace
}  // namespace samovar::kettle
