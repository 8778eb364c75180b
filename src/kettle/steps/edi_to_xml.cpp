#include "expr/lift.hpp"
#include "formats/edifact.hpp"
#include "kettle/operand_text.hpp"

namespace samovar::kettle {
namespace {

struct Options {
  InputField source;
  std::string target;

  static void describe(OptionSet<Options>& set) {
    set.add("inputfield", &Options::source).variables().required().doc("The String field with the message.");
    set.add("outputfield", &Options::target).variables().doc("New field for the XML. Empty replaces the message.");
  }
};

void bind(const Options& options, StepContext& step) {
  Fields fields = step.fields();
  const auto [field, message] = require_text(fields, options.source);
  const auto convert = [](std::string& out, std::optional<std::string_view> text) {
    edifact_to_xml(out, text.value_or(""));
  };
  const Expr xml = for_field(field.name, lift("edifact_to_xml", Purity::Partial, convert, message));
  if (options.target.empty()) {
    fields.replace(require(fields.schema(), options.source), field, xml);
  } else {
    fields.append({options.target}, xml);
  }
  step.emit(fields);
}

const Step registration = define_step("TypeExitEdi2XmlStep", bind)
                              .stateless()
                              .rejects("MALFORMED_EDI")
                              .doc("Turns an EDIFACT message into XML.");

}  // namespace
}  // namespace samovar::kettle
