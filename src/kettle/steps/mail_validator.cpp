#include "expr/functions/logic.hpp"
#include "expr/functions/patterns.hpp"
#include "expr/functions/text.hpp"
#include "kettle/step.hpp"

namespace samovar::kettle {
namespace {

struct Options {
  InputField field;
  std::string result, if_valid, if_invalid, error;
  bool gives_text = false, asks_server = false;
  static void describe(OptionSet<Options>& set) {
    set.add("field", &Options::field).tag("emailfield").required().doc("Field with the address.");
    set.add("result", &Options::result)
        .tag("resultfieldname")
        .variables()
        .required()
        .doc("New field for whether it is well-formed.");
    set.add("as_text", &Options::gives_text)
        .tag("ResultAsString")
        .doc("The result is one of two texts, not a Boolean.");
    set.add("if_valid", &Options::if_valid).tag("emailValideMsg").variables().doc("Text for a good address.");
    set.add("if_invalid", &Options::if_invalid).tag("emailNotValideMsg").variables().doc("Text for a bad one.");
    set.add("error", &Options::error).tag("errorsFieldName").variables().doc("New field for what is wrong.");
    set.add("ask_server", &Options::asks_server).tag("smtpCheck").doc("Asks the address's mail server. Not supported.");
  }
};

// An address of RFC 822, in ASCII, at a numeric host or at a name whose last part is two or more letters.
std::string address_pattern() {
  constexpr std::string_view letter = R"([!-~&&[^()<>@,;:'\\".\[\]]])";
  constexpr std::string_view byte = "(?:25[0-5]|2[0-4][0-9]|[01]?[0-9]?[0-9])";
  const std::string word = fmt::format(R"((?:[{}']++|"[\p{{ASCII}}&&[^"]]*+"))", letter);
  return fmt::format(R"(\s*+{0}(?:\.{0})*+@(?:(?:{1}++\.)++[a-zA-Z]{{2,}}\s*|\[{2}(?:\.{2}){{3}}\]))", word, letter,
                     byte);
}

void bind(const Options& options, StepContext& step) {
  if (options.asks_server)
    throw unsupported("asking mail servers about addresses is not supported").at({.option = "ask_server"});
  if (options.gives_text && (options.if_valid.empty() || options.if_invalid.empty()))
    throw invalid("a result as text needs both texts");
  Fields fields = step.fields();
  const Expr address = fields.as(Type::String, require(fields, options.field));
  const Expr is_valid = fn::if_null(fn::matches(address, constant_text_of(address_pattern())), fn::boolean(false));
  if (options.gives_text) {
    fields.append({options.result, Type::String, {.length = 100}},
                  choose(is_valid, constant_text_of(options.if_valid), constant_text_of(options.if_invalid)));
  } else {
    fields.append({options.result, Type::Boolean}, is_valid);
  }
  // These are values in users' data, so they are Kettle's.
  const Expr malformed = fn::concatenate({constant_text_of("Malformed address "), address, constant_text_of("!")});
  const Expr error = choose(fn::is_null(address, true), constant_text_of("Email address is empty!"), malformed);
  if (!options.error.empty())
    fields.append({options.error, Type::String, {.length = 100}}, fn::null_if(is_valid, error));
  step.emit(fields);
}

const Step registration = define_step("MailValidator", bind)
                              .stateless()
                              .rejects("MailValidator001")
                              .doc("Checks the form of an e-mail address.");

}  // namespace
}  // namespace samovar::kettle
