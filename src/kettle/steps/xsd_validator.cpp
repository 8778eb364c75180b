#include "expr/functions/compiled.hpp"
#include "expr/functions/logic.hpp"
#include "expr/lift.hpp"
#include "formats/xml/validation.hpp"
#include "kettle/file_list.hpp"
#include "kettle/xml_programs.hpp"

namespace samovar::kettle {
namespace {

enum class SchemaSource { File, Field, Document };

struct Options {
  SchemaSource source = SchemaSource::File;
  FilePath schema;
  InputField field, schema_field;
  std::string result, message_field, if_valid, if_invalid;
  bool field_names_file = false, gives_text = false, adds_message = false;
  static void describe(OptionSet<Options>& set) {
    set.add("xmlstream", &Options::field).required().doc("Field with the XML text.");
    set.add("xmlsourcefile", &Options::field_names_file).doc("The field holds a file's name instead.");
    set.add("xsdsource", &Options::source,
            {{"filename", SchemaSource::File}, {"fieldname", SchemaSource::Field}, {"noneed", SchemaSource::Document}})
        .doc("What names the schema: the next option, a field, or the document itself.");
    set.add("xdsfilename", &Options::schema).doc("File of the schema.");
    set.add("xsddefinedfield", &Options::schema_field).doc("Field with the name of that file.");
    set.add("resultfieldname", &Options::result)
        .variables()
        .required()
        .doc("New field that says whether the XML is valid.");
    set.add("outputstringfield", &Options::gives_text).doc("It is one of the next two texts, not a Boolean.");
    set.add("ifxmlvalid", &Options::if_valid).variables().doc("Text for valid XML.");
    set.add("ifxmlunvalid", &Options::if_invalid).variables().doc("Text for other XML.");
    set.add("addvalidationmsg", &Options::adds_message).doc("Adds a field with the first fault.");
    set.add("validationmsgfield", &Options::message_field).variables().doc("Name of that field.");
  }
};

Expr schema_name(const Options& options, StepContext& step) {
  if (options.source != SchemaSource::Field)
    return constant_text_of(options.source == SchemaSource::File ? step.path(options.schema) : "");
  const Expr name = text_of(step, step.input(), options.schema_field);
  return fn::not_null(fn::null_if(fn::is_null(name, true), name), "the field that names the schema is empty");
}

void bind(const Options& options, StepContext& step) {
  const FileSystem& files = step.run().files;
  const fn::Compiled<xml::XsdSchema> schemas(null_of(Type::String), [&files](std::string_view name) {
    return xml::XsdSchema(name.empty() ? "" : files.resolve(name), opener_of(files));
  });
  const auto find_fault = [schemas, &files, is_file = options.field_names_file](
                              std::string& out, std::string_view schema, std::optional<std::string_view> value) {
    const std::string_view text = value.value_or("");
    try {
      schemas.with(schema,
                   [&](const xml::XsdSchema& compiled) { compiled.check({is_file ? files.resolve(text) : "", text}); });
      return false;
    } catch (const BadDocument& fault) {
      out = fault.line == 0 ? fault.message : fmt::format("line {}: {}", fault.line, fault.message);
      return true;
    }
  };
  const Expr fault = lift("validate_xml", Purity::Volatile, find_fault, schema_name(options, step),
                          text_of(step, step.input(), options.field));
  const auto text = [](const std::string& given) {
    return given.empty() ? null_of(Type::String) : constant_text_of(given);
  };
  const Expr is_valid = fn::is_null(fault),
             result =
                 options.gives_text ? choose(is_valid, text(options.if_valid), text(options.if_invalid)) : is_valid;
  Fields fields = step.fields();
  fields.append({options.result, result->type}, result);
  if (options.adds_message && !options.message_field.empty()) fields.append({options.message_field}, fault);
  step.emit(fields);
}

const Step registration =
    define_step("XSDValidator", bind).stateless().rejects("XSD001").doc("Checks XML against an XML Schema.");

}  // namespace
}  // namespace samovar::kettle
