#include <array>

#include "base/charset.hpp"
#include "base/secrets.hpp"
#include "data/column_builder.hpp"
#include "formats/xml/events.hpp"
#include "kettle/new_field.hpp"
#include "kettle/read_row.hpp"
#include "operators/project.hpp"
#include "operators/read_documents.hpp"

namespace samovar::kettle {
namespace {

using Part = xml::Events::Column;

// In the order of Part.
struct Spelling {
  std::string_view flag_tag, name_tag, default_name;
  int length;  // 0: the step's own option.
  std::string_view doc;
};
constexpr auto spellings = std::to_array<Spelling>({
    {"includeRowNumberField", "rowNumberField", "xml_row_number", 10, "Adds the row's number in its document."},
    {"includeDataTypeNumericField", "dataTypeNumericField", "xml_data_type_numeric", 10,
     "Adds the kind of event as a number."},
    {"includeDataTypeDescriptionField", "dataTypeDescriptionField", "xml_data_type_description", 25,
     "Adds it as a word, such as START_ELEMENT."},
    {"includeXmlLocationLineField", "xmlLocationLineField", "xml_location_line", 10,
     "Adds the line where the event starts."},
    {"includeXmlLocationColumnField", "xmlLocationColumnField", "xml_location_column", 10, "Adds its column."},
    {"includeXmlElementIDField", "xmlElementIDField", "xml_element_id", 10, "Adds the element's number."},
    {"includeXmlParentElementIDField", "xmlParentElementIDField", "xml_parent_element_id", 10,
     "Adds its parent's number."},
    {"includeXmlElementLevelField", "xmlElementLevelField", "xml_element_level", 10, "Adds its depth."},
    {"includeXmlPathField", "xmlPathField", "xml_path", 1024, "Adds its path."},
    {"includeXmlParentPathField", "xmlParentPathField", "xml_parent_path", 1024, "Adds its parent's path."},
    {"includeXmlDataNameField", "xmlDataNameField", "xml_data_name", 0, "Adds the name of the element or attribute."},
    {"includeXmlDataValueField", "xmlDataValueField", "xml_data_value", 0, "Adds the text or the attribute's value."},
});

template <size_t Index>
struct Added {
  bool is_on = false;
  std::string name{spellings[Index].default_name};
};

template <size_t... Index>
struct AddedParts : Added<Index>... {
  template <class T>
  static void describe(OptionSet<T>& set) {
    ((set.add(spellings[Index].flag_tag, &Added<Index>::is_on).doc(spellings[Index].doc),
      set.add(spellings[Index].name_tag, &Added<Index>::name).variables().doc("Name of that field.")),
     ...);
  }
  // Empty for those that are off.
  std::vector<std::string> names() const { return {(Added<Index>::is_on ? Added<Index>::name : "")...}; }
};

struct Options : AddedParts<0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11> {
  FilePath file;
  InputField text_field;
  std::string encoding = "UTF-8", file_field = "xml_filename";
  int64_t skipped = 0, limit = 0;
  int text_length = 1024;
  bool is_in_field = false, adds_result = false, has_namespaces = false, trims = false, adds_file = false;
  static void describe(OptionSet<Options>& set) {
    set.add("filename", &Options::file).doc("File to read, or the input field that names the files.");
    set.add("sourceFromInput", &Options::is_in_field).doc("Each input row holds a document.");
    set.add("sourceFieldName", &Options::text_field).doc("Field with that XML text.");
    set.add("encoding", &Options::encoding).variables().doc("Encoding of the files, whatever they declare.");
    set.add("addResultFile", &Options::adds_result).doc("Adds each file to the result files.");
    set.add("nrRowsToSkip", &Options::skipped).variables().doc("Rows to leave out at the start of each document.");
    set.add("rowLimit", &Options::limit).variables().doc("Number of the last row, counting those left out. 0 for all.");
    set.add("defaultStringLen", &Options::text_length).variables().doc("Length of the name and value fields.");
    set.add("enableNamespaces", &Options::has_namespaces)
        .doc("Keeps prefixes, and gives rows for namespace declarations.");
    set.add("enableTrim", &Options::trims).doc("Trims texts, and leaves out those of only white space.");
    set.add("includeFilenameField", &Options::adds_file).doc("Adds the file's name.");
    set.add("filenameField", &Options::file_field).variables().doc("Name of that field.");
    AddedParts::describe(set);
  }
};

Documents documents_of(const Options& options, StepContext& step) {
  Documents documents;
  if (options.is_in_field) {
    documents.files.inputs = {step.input()};
    documents.text = text_of(step, step.input(), options.text_field);
    documents.text_name = options.text_field.text;
  } else if (options.file.empty()) {
    throw invalid("it needs a value").at({.option = "filename"});
  } else if (!step.input_steps().empty() && step.input().schema.find(options.file.text)) {
    documents.files = files_in_field(step, step.input(), {options.file.text}, Pace::AllNamesFirst);
  } else {
    documents.files = one_file(step.path(options.file), options.file.text);
  }
  if (options.adds_result) documents.files.on_read = step.result_file_adder();
  if (options.adds_file)
    documents.file_fields = {
        {{options.file_field}, [](const InputFile& file) { return constant_text(without_secrets(file.name)); }}};
  return documents;
}

void bind(const Options& options, StepContext& step) {
  xml::Events events{
      {},           charset_or_default(step, options.encoding), options.has_namespaces, options.trims, options.skipped,
      options.limit};
  if (!is_utf8(events.charset)) transcode("", events.charset, "UTF-8");  // An unknown one is found before the run.
  const std::vector<std::string> names = options.names();
  for (size_t i = 0; i < names.size(); ++i) {
    if (!names[i].empty()) events.columns.push_back(static_cast<Part>(i));
  }
  Documents documents = documents_of(options, step);
  documents.format = xml::document_format(events);
  const std::vector<ColumnIndex> passed =
      first_columns(documents.files.inputs.empty() ? 0 : step.input().schema.size());
  const Stream raw = read_documents(step, std::move(documents));

  Fields fields = step.fields(raw);
  fields.select(passed);
  if (options.adds_file)
    fields.append({options.file_field, Type::String, {.length = 256}}, column_at(raw.schema, raw.schema.size() - 1));
  for (ColumnIndex next = passed.size(); const Part part : events.columns) {
    const auto index = static_cast<size_t>(part);
    const Expr value = column_at(raw.schema, next++);
    Field field = new_field(names[index], value->type, step.settings());
    field.format.length = spellings[index].length > 0 ? spellings[index].length : options.text_length;
    fields.append(std::move(field), value);
  }
  step.emit(project(step, raw, fields));
}

const Step registration =
    define_step("XMLInputStream", bind).doc("Reads XML as a row for each element, attribute and text.");

}  // namespace
}  // namespace samovar::kettle
