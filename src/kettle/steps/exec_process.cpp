#include <sstream>

#include "connect/process.hpp"
#include "data/column_builder.hpp"
#include "formats/text_decoder.hpp"
#include "kettle/document_run.hpp"
#include "kettle/new_field.hpp"
#include "kettle/step.hpp"
#include "operators/sequential.hpp"

namespace samovar::kettle {
namespace {

struct Options {
  InputField command;
  std::string output, errors, status, delimiter;
  bool must_succeed = false, has_argument_fields = false;
  std::vector<InputField> arguments;

  static void describe(OptionSet<Options>& set) {
    set.add("processfield", &Options::command)
        .required()
        .doc("Field with the command, which is split at blanks. No shell reads it.");
    set.add("argumentsInFields", &Options::has_argument_fields).doc("That field is only the program.");
    set.add("arguments", &Options::arguments)
        .tag("argumentFields/argumentField/argumentFieldName")
        .doc("Then the fields with its arguments.");
    set.add("resultfieldname", &Options::output).required().variables().doc("New field for its output.");
    set.add("errorfieldname", &Options::errors).variables().doc("New field for its error output.");
    set.add("exitvaluefieldname", &Options::status).variables().doc("New field for its exit status.");
    set.add("outputlinedelimiter", &Options::delimiter).variables().doc("What joins the lines of either output.");
    set.add("failwhennotsuccess", &Options::must_succeed).doc("A status other than 0 fails the row.");
  }
};

class RunCommands final : public Stage {
 public:
  RunCommands(Options options, std::vector<Expr> words, std::stop_token stop)
      : options_(std::move(options)), words_(std::move(words)), stop_(std::move(stop)) {}

  std::string describe() const override { return "run a command for each row"; }
  Effects effects() const override { return {.writes = true}; }
  bool rejects_input_rows() const override { return true; }

  void run(Ports& ports) override {
    while (const auto parcel = ports.read()) {
      for_each_row(ports, *parcel, words_, [&](size_t row, const std::vector<std::string>& words) {
        const Batch input = parcel->slice(row, 1);
        try {
          ports.emit(with_outcome(input, words, ports.run().values));
        } catch (const Error& error) {
          ports.emit_later([input, message = error.message, field = options_.output](Output& output) {
            output.subject = input;
            output.errors.add(0, message, field);
          });
          // Without an error hop, no later row's command may start.
          ports.wait_for_downstream();
        }
      });
    }
  }

 private:
  Command command_of(const std::vector<std::string>& words) const {
    if (trimmed(words.front()).empty()) throw invalid("the command is empty");
    if (options_.has_argument_fields) return {words};
    std::istringstream text(words.front());
    return {{std::istream_iterator<std::string>(text), {}}};
  }

  Batch with_outcome(Batch row, const std::vector<std::string>& words, const ValueSettings& settings) const {
    constexpr size_t longest_output = size_t{256} << 20;
    const Command command = command_of(words);
    std::string output, errors;
    const auto collect = [&](OutputKind kind, std::string_view line) {
      std::string& text = kind == OutputKind::Errors ? errors : output;
      if (text.size() > longest_output) throw invalid("its output is longer than the limit of 256 MB");
      text.append(text.empty() ? "" : options_.delimiter).append(line);
    };
    int64_t status = 1;
    try {
      status = run_process(command, collect, stop_);
    } catch (const Error& error) {
      if (error.kind != ErrorKind::Environment) throw;
      errors = error.message;
    }
    output = decode_text(output, "the command's output", settings.charset);
    errors = decode_text(errors, "the command's error output", settings.charset);
    if (options_.must_succeed && status != 0)
      throw invalid("the command ended with the status {}: {}", status, errors.empty() ? output : errors);
    row.columns.push_back(constant_text(output));
    if (!options_.errors.empty()) row.columns.push_back(constant_text(errors));
    if (!options_.status.empty()) row.columns.push_back(constant_column(status));
    return row;
  }

  const Options options_;
  const std::vector<Expr> words_;
  const std::stop_token stop_;
};

void bind(const Options& options, StepContext& step) {
  const Fields fields = step.fields();
  std::vector<Expr> words = {fields.as(Type::String, require(fields, options.command))};
  for (const InputField& field : options.has_argument_fields ? options.arguments : std::vector<InputField>()) {
    words.push_back(fields.as(Type::String, require(fields, field)));
  }
  Schema schema = fields.schema();
  for (const std::string& name : {options.output, options.errors}) {
    if (!name.empty()) schema.append({name, Type::String, {.length = 100}});
  }
  if (!options.status.empty()) schema.append(count_field(options.status, step.settings()));
  step.emit(step.add(std::make_unique<RunCommands>(options, std::move(words), step.transformation().stop_token()),
                     {step.input()}, schema));
}

const Step registration =
    define_step("ExecProcess", bind).rejects("ExecProcess001").doc("Runs a command for each row, and adds its output.");

}  // namespace
}  // namespace samovar::kettle
