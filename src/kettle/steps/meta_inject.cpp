#include <filesystem>

#include "data/value_text.hpp"
#include "kettle/child_step.hpp"
#include "kettle/injection/injected_document.hpp"
#include "kettle/kept_rows.hpp"
#include "kettle/listed_field.hpp"
#include "kettle/repository.hpp"
#include "operators/hops.hpp"
#include "operators/project.hpp"

namespace samovar::kettle {
namespace {

struct Mapping {
  StepName target, source;
  std::string key;
  InputField field;

  static void describe(OptionSet<Mapping>& set) {
    set.add("target_step_name", &Mapping::target).doc("A step of the template.");
    set.add("target_attribute_key", &Mapping::key).doc("Its option, such as `FILENAME`.");
    set.add("source_step", &Mapping::source).doc("The step here whose rows give the values.");
    set.add("source_field", &Mapping::field).doc("Their field. Without a step, the value itself.");
  }
};

struct OutputField : ListedField {
  static void describe(OptionSet<OutputField>& set) {
    set.add("source_output_field_name", &OutputField::name).doc("Name of the field.");
    set.add("source_output_field_type", &OutputField::type, type_names()).lenient().doc("Its type.");
  }
};

struct Options {
  ChildReference pattern;
  std::vector<Mapping> mappings;
  StepName source, stream_source, stream_target;
  std::vector<OutputField> fields;
  FilePath file;
  bool only_writes = false;

  static void describe(OptionSet<Options>& set) {
    set.add("template", &Options::pattern).tag(".");
    set.add("mappings", &Options::mappings).tag("mappings/mapping").doc("The options to fill in.");
    set.add("source_step", &Options::source).doc("The template's step whose rows come back.");
    set.add("fields", &Options::fields).tag("source_output_fields/source_output_field").doc("Their fields.");
    set.add("stream_source_step", &Options::stream_source).doc("A step here whose rows go into the template.");
    set.add("stream_target_step", &Options::stream_target).doc("The template's step that gets them.");
    set.add("target_file", &Options::file).doc("A file for the transformation as it was filled in.");
    set.add("no_execution", &Options::only_writes).doc("Does not run it.");
  }
};

struct Task {
  struct Source {
    size_t input;
    ColumnIndex column;
  };

  std::shared_ptr<const XmlDocument> pattern;
  Invocation invocation;
  std::vector<Schema> inputs;
  std::vector<Injection> injections;
  std::vector<std::optional<Source>> sources;  // For each injection.
  std::string into, from, file;                // With `into`, the last input is the stream for it.
  bool runs;
};

// A number may be a length, which must not have its field's decimals or padding.
std::string value_text(const ResultRow& row, ColumnIndex index, const ValueSettings& settings) {
  const Column& column = row.batch.columns[index];
  return column.type() == Type::Integer && !column.is_null(row.index) ? plain_text(column, row.index)
                                                                      : row.text(index, settings);
}

class Inject final : public Stage {
 public:
  Inject(DocumentRun& caller, Task task, ReturnedRows returned)
      : caller_(caller), task_(std::move(task)), returned_(std::move(returned)) {}

  std::string describe() const override { return fmt::format("fill in and run {}", task_.pattern->path); }
  Effects effects() const override { return {.writes = true}; }

  void run(Ports& ports) override {
    std::vector<ResultRows> inputs;
    for (const Schema& schema : task_.inputs) inputs.push_back(read_all(ports, inputs.size(), schema));
    ports.throw_if_cancelled();
    for (size_t i = 0; i < task_.injections.size(); ++i) {
      if (!task_.sources[i]) continue;
      inputs[task_.sources[i]->input].for_each([&](const ResultRow& row) {
        task_.injections[i].values.push_back(value_text(row, task_.sources[i]->column, ports.run().values));
        return true;
      });
    }
    const auto document = std::make_shared<const XmlDocument>(injected_document(*task_.pattern, task_.injections));
    if (!task_.file.empty()) {
      const auto file = ports.create_file(task_.file, {.create_folder = true});
      file->write(injected_file(*document, std::filesystem::path(task_.file).stem()));
      file->close();
    }
    if (!task_.runs) return;
    DocumentRun child(caller_.family(), &caller_, document, task_.invocation);
    const bool streams = !task_.into.empty();
    returned_.add(run_between(child, task_.into, streams ? inputs.back() : ResultRows(),
                              streams ? task_.inputs.back() : Schema(), task_.from),
                  ports, 0);
  }

 private:
  DocumentRun& caller_;
  Task task_;
  ReturnedRows returned_;
};

// Kettle passes over the mappings of a step that the template no longer has.
std::optional<InjectionTarget> target_of(const Mapping& mapping, const XmlDocument& pattern) {
  for (const XmlElement* step : pattern.root.all("step")) {
    if (!equals_ignoring_case(step->text_at("name"), mapping.target.text)) continue;
    if (auto target = injection_target(step->text_at("type"), mapping.key)) return target;
    throw unsupported("injecting {} into a {} step is not supported", shown(mapping.key), step->text_at("type"))
        .at(mapping.target.place);
  }
  return std::nullopt;
}

std::string target_file(const FilePath& file, const StepContext& step) {
  const std::string& repository = step.transformation().family().repository;
  if (file.empty() || repository.empty()) return file.empty() ? "" : step.path(file);
  require_no_variables(file.text);
  return repository_path(repository, "", file.text) + (file.text.ends_with(".ktr") ? "" : ".ktr");
}

void bind(const Options& options, StepContext& step) {
  const auto pattern = load_child(options.pattern, DocumentKind::Transformation, step.transformation());
  Task task{.pattern = pattern,
            .invocation = invocation_for(*pattern, {}, step),
            .file = target_file(options.file, step),
            .runs = !options.only_writes};
  std::vector<std::string> names = step.input_steps();
  if (!options.stream_source.empty() && !options.stream_target.empty()) {
    task.into = step_in(*pattern, options.stream_target);
    std::erase_if(names,
                  [&](const std::string& name) { return equals_ignoring_case(name, options.stream_source.text); });
    names.push_back(options.stream_source.text);
  }
  if (!options.source.empty()) task.from = step_in(*pattern, options.source);
  std::vector<Stream> inputs;
  for (const std::string& name : names) {
    inputs.push_back(convert_all(step, step.input_from({name})));
    task.inputs.push_back(inputs.back().schema);
  }
  for (const Mapping& mapping : options.mappings) {
    const size_t input = std::ranges::find(names, mapping.source.text) - names.begin();
    const bool is_constant = mapping.source.empty();
    if (is_constant ? mapping.field.empty() : input == names.size() || inputs[input].has_no_rows) continue;
    const std::optional<InjectionTarget> target = target_of(mapping, *pattern);
    if (!target) continue;
    task.injections.push_back(
        {mapping.target.text, *target, std::vector(is_constant ? 1 : 0, mapping.field.text), is_constant});
    task.sources.push_back(
        is_constant ? std::nullopt : std::optional(Task::Source{input, require(inputs[input].schema, mapping.field)}));
  }
  const ReturnedRows returned(step, schema_of(options.fields), ReturnedRows::Naming::Own);
  const Stream port =
      step.add(std::make_unique<Inject>(step.transformation(), std::move(task), returned), inputs, returned.schema());
  step.emit(options.source.empty() ? empty_stream(step, {}) : returned.stream(step, port));
}

const Step registration =
    define_step("MetaInject", bind).doc("Fills in the options of a template's steps from rows, and runs it.");

}  // namespace
}  // namespace samovar::kettle
