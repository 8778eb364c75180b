#include "formats/text_encoder.hpp"
#include "kettle/archive_entry.hpp"
#include "kettle/entry_files.hpp"
#include "kettle/xml_programs.hpp"

namespace samovar::kettle {
namespace {

enum class IfExists { Replace, NewName, Skip, Fail };

struct Parameter {
  std::string name, value;
  static void describe(OptionSet<Parameter>& set) {
    set.add("name", &Parameter::name).variables().required().doc("Name of a parameter of the stylesheet.");
    set.add("value", &Parameter::value).tag("field").variables().doc("Its value.");
  }
};

struct Options {
  FilePath document, stylesheet, output;
  IfExists if_exists = IfExists::Replace;
  bool adds_result = false, from_rows = false;
  std::vector<Parameter> parameters;
  std::vector<OutputProperty> properties;
  static void describe(OptionSet<Options>& set) {
    set.add("xmlfilename", &Options::document).doc("File to transform.");
    set.add("xslfilename", &Options::stylesheet).doc("File of the stylesheet.");
    set.add("outputfilename", &Options::output).doc("File to write.");
    set.add("filenamesfromprevious", &Options::from_rows).doc("Takes those three from each result row.");
    set.add("iffileexists", &Options::if_exists,
            {{"-1", IfExists::Replace}, {"0", IfExists::NewName}, {"1", IfExists::Skip}, {"2", IfExists::Fail}})
        .lenient()
        .doc(
            "If the output exists: 0 adds the time to the new name, 1 does nothing, 2 fails. Otherwise it is "
            "replaced.");
    set.add("addfiletoresult", &Options::adds_result).doc("Adds the output to the result files.");
    set.add("parameters", &Options::parameters).tag("parameters/parameter").doc("Values for the stylesheet.");
    set.add("outputproperties", &Options::properties)
        .tag("outputproperties/outputproperty")
        .doc("These overrule xsl:output.");
  }
};

void transform(const std::string& document, const std::string& stylesheet_path, std::string output,
               const Options& options, EntryContext& entry) {
  const xml::Stylesheet stylesheet({stylesheet_path}, output_settings(options.properties), opener_of(entry.files()));
  if (entry.files().exists(output)) {
    if (options.if_exists == IfExists::Fail) throw environment("\"{}\" exists", output);
    if (options.if_exists == IfExists::Skip) return;
    if (options.if_exists == IfExists::NewName) output = stamped(unique_stamp("_"), output, entry);
  }
  xml::Stylesheet::Settings parameters;
  for (const auto& [name, value] : options.parameters) parameters.emplace_back(name, value);
  const TextEncoder encoder(stylesheet.charset());
  const std::string bytes =
      encoder.encode(reading(file_place(document), [&] { return stylesheet.apply({document}, parameters); }));
  const std::unique_ptr<ByteSink> file = entry.files().create(output, {.create_folder = true});
  file->write(encoder.byte_order_mark());
  file->write(bytes);
  file->close();
  if (options.adds_result) entry.add_file(output);
}

bool run(const Options& options, EntryContext& entry) {
  const std::vector<std::vector<std::string>> listed{
      {options.document.text, options.stylesheet.text, options.output.text}};
  Tally tally({.kind = SuccessRule::Kind::AtLeast}, entry);
  for (const std::vector<std::string>& names : options.from_rows ? row_values(entry, 3) : listed) {
    if (tally.attempt(
            [&] { transform(entry.path(names[0]), entry.path(names[1]), entry.path(names[2]), options, entry); }))
      ++tally.done;
  }
  entry.result.lines.written = tally.done;
  return entry.result.errors == 0;
}

const Entry registration = define_entry("XSLT", run).doc("Transforms an XML file with an XSLT 1.0 stylesheet.");

}  // namespace
}  // namespace samovar::kettle
