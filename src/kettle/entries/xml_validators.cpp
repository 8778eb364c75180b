#include "formats/xml/validation.hpp"
#include "kettle/entry.hpp"
#include "kettle/xml_programs.hpp"

namespace samovar::kettle {
namespace {

struct XsdOptions {
  FilePath document, schema;
  static void describe(OptionSet<XsdOptions>& set) {
    set.add("xmlfilename", &XsdOptions::document).required().doc("File to check.");
    set.add("xsdfilename", &XsdOptions::schema).required().doc("File of the schema.");
  }
};

// Kettle counts no error for a document that is not valid.
bool check_schema(const XsdOptions& options, EntryContext& entry) {
  const xml::XsdSchema schema(entry.path(options.schema), opener_of(entry.files()));
  const std::string path = entry.path(options.document);
  try {
    schema.check({path});
    return true;
  } catch (const BadDocument& fault) {
    entry.log(LogLevel::Error, fault.at(file_place(path)));
    return false;
  }
}

struct DtdOptions {
  FilePath document, dtd;
  bool is_in_document = false;
  static void describe(OptionSet<DtdOptions>& set) {
    set.add("xmlfilename", &DtdOptions::document).required().doc("File to check.");
    set.add("dtdfilename", &DtdOptions::dtd).doc("File of the DTD.");
    set.add("dtdintern", &DtdOptions::is_in_document).doc("The document holds or names its DTD instead.");
  }
};

bool check_dtd(const DtdOptions& options, EntryContext& entry) {
  const std::string path = entry.path(options.document), dtd = options.is_in_document ? "" : entry.path(options.dtd);
  reading(file_place(path), [&] { xml::check_against_dtd({path}, dtd, opener_of(entry.files())); });
  return true;
}

const Entry xsd_registration =
    define_entry("XSD_VALIDATOR", check_schema).doc("True if an XML file fits an XML Schema.");
const Entry dtd_registration = define_entry("DTD_VALIDATOR", check_dtd).doc("True if an XML file fits a DTD.");

}  // namespace
}  // namespace samovar::kettle
