#include "connect/remote/ssh.hpp"

#include "base/strings.hpp"
#include "data/column_builder.hpp"
#include "formats/text_decoder.hpp"
#include "kettle/file_list.hpp"
#include "kettle/server_options.hpp"
#include "operators/call_per_row.hpp"
#include "operators/generate.hpp"

namespace samovar::kettle {
namespace {

struct Options : Account, SshSettings {
  std::string command, output, has_errors;
  InputField command_field;
  bool is_in_field = false;
  int64_t timeout = 0;
  static void describe(OptionSet<Options>& set) {
    Account::describe(set, "port", false);
    describe_key(set, "usePrivateKey", "passPhrase");
    set.add("timeOut", &Options::timeout).variables().doc("Seconds to wait for the connection. 0 is five minutes.");
    set.add("command", &Options::command).variables().doc("Command to run once.");
    set.add("dynamicCommandField", &Options::is_in_field).doc("Runs a command for each row instead.");
    set.add("commandfieldname", &Options::command_field).doc("Field with that command.");
    set.add("stdOutFieldName", &Options::output)
        .variables()
        .required()
        .doc("New field for its output and then its error output.");
    set.add("stdErrFieldName", &Options::has_errors)
        .variables()
        .doc("New field that says whether it had error output.");
  }
};

std::string as_lines(const std::string& bytes, const std::string& charset) {
  std::string text =
      replace_all(replace_all(decode_text(bytes, "the command's output", charset), "\r\n", "\n"), "\r", "\n");
  if (text.ends_with('\n')) text.pop_back();
  return text;
}

void bind(const Options& options, StepContext& step) {
  const Stream input = options.is_in_field ? step.input() : repeated_row(step, {}, {}, 1);
  const Expr command =
      options.is_in_field ? text_of(step, input, options.command_field) : constant_text_of(options.command);
  std::vector<Field> results{{options.output}};
  if (!options.has_errors.empty()) results.push_back({options.has_errors, Type::Boolean});
  const auto connect = [options, &variables = step.variables(), &run = step.run()]() -> RowCalls::Caller {
    remote::Login login = ssh_login(options, options, {run.files, variables, [&run] { return run.cancelled.load(); }});
    if (options.timeout > 0) login.timeout = std::chrono::seconds(options.timeout);
    return [&run, tells_errors = !options.has_errors.empty(),
            session = std::make_shared<remote::SshSession>(login)](const RowCalls::Texts& texts) {
      const std::string line = texts[0].value_or("");
      if (line.empty()) throw invalid("the command is empty");
      const remote::SshSession::Output said = session->execute(line);
      const std::string errors = as_lines(said.errors, run.values.charset);
      std::vector values{constant_text(as_lines(said.text, run.values.charset) + errors)};
      if (tells_errors) values.push_back(constant_column(!errors.empty()));
      return values;
    };
  };
  step.emit(call_per_row(
      step, input,
      {"run commands on " + options.host, {.writes = true}, {command}, results, connect, 1, step.has_error_hop()}));
}

const Step registration = define_step("SSH", bind).rejects_without_field("SSH001").doc("Runs commands on a server.");

}  // namespace
}  // namespace samovar::kettle
