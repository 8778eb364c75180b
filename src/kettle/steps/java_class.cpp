#include "base/strings.hpp"
#include "expr/regex/java_regex.hpp"
#include "kettle/document_run.hpp"
#include "kettle/field_options.hpp"
#include "kettle/java/class_stage.hpp"
#include "kettle/java/metadata.hpp"
#include "kettle/new_field.hpp"
#include "kettle/root_variables.hpp"

namespace samovar::kettle {
namespace {

struct Definition {
  enum class Role { Helper, Processor };

  Role role = Role::Helper;
  std::string name, source;
  static void describe(OptionSet<Definition>& set) {
    set.add("role", &Definition::role, {{"TRANSFORM_CLASS", Role::Processor}, {"NORMAL_CLASS", Role::Helper}})
        .tag("class_type")
        .doc("Whether it processes the rows, or is a helper.");
    set.add("name", &Definition::name).tag("class_name").required().doc("Name of the class.");
    set.add("source", &Definition::source).tag("class_source").doc("Its imports and its body.");
  }
};

struct NewField {
  std::string name;
  Type type = no_type;
  int length = -1, precision = -1;
  static void describe(OptionSet<NewField>& set) {
    set.add("name", &NewField::name).tag("field_name").required().doc("Name of the field.");
    set.add("type", &NewField::type, type_names()).tag("field_type").doc("Its type.");
    set.add("length", &NewField::length).tag("field_length").doc("Its length.");
    set.add("precision", &NewField::precision).tag("field_precision").doc("Its precision.");
  }
};

struct TaggedStep {
  std::string tag;
  StepName step;
  static void describe(OptionSet<TaggedStep>& set) {
    set.add("tag", &TaggedStep::tag).tag("step_tag").doc("What the code calls it.");
    set.add("step", &TaggedStep::step).tag("step_name").doc("The step.");
  }
};

struct TaggedValue {
  std::string tag, value;
  static void describe(OptionSet<TaggedValue>& set) {
    set.add("tag", &TaggedValue::tag).tag("parameter_tag").doc("What the code calls it.");
    set.add("value", &TaggedValue::value)
        .tag("parameter_value")
        .doc("Its text. Variables are replaced when it is read.");
  }
};

struct Options {
  std::vector<Definition> classes;
  std::vector<NewField> fields;
  bool clears_fields = true;
  std::vector<TaggedStep> info_steps, target_steps;
  std::vector<TaggedValue> parameters;
  static void describe(OptionSet<Options>& set) {
    set.add("classes", &Options::classes).tag("definitions/definition").doc("Each sees the helpers before it by name.");
    set.add("fields", &Options::fields).tag("fields/field").doc("The fields that it adds.");
    set.add("clear_result_fields", &Options::clears_fields).doc("The output has only those fields.");
    set.add("info_steps", &Options::info_steps).tag("info_steps/info_step").doc("Inputs for `findInfoRowSet`.");
    set.add("target_steps", &Options::target_steps)
        .tag("target_steps/target_step")
        .doc("Outputs for `findTargetRowSet`.");
    set.add("parameters", &Options::parameters).tag("usage_parameters/usage_parameter").doc("For `getParameter`.");
  }
};

// The runs of a sweep must not see each other's static fields.
std::string root_run_key(const DocumentRun& run) {
  if (run.caller() != nullptr) return root_run_key(*run.caller());
  return fmt::format("{} {}", static_cast<const void*>(&run), run.start_time().millis);
}

// Kettle compiles the helpers and then the processors, each by name.
java::Object compile(const java::Classes& java, std::vector<Definition> classes, const DocumentRun& run) {
  std::ranges::sort(classes, {}, [](const Definition& line) { return std::tie(line.role, line.name); });
  const auto processors = std::ranges::count(classes, Definition::Role::Processor, &Definition::role);
  if (processors == 0) throw invalid("none of its classes is marked as the one that processes rows");
  std::vector<std::string> names, sources;
  for (const Definition& line : classes) {
    names.push_back(line.name);
    sources.push_back(line.source);
  }
  return java.call("samovar.kettle.UserClasses", "compile", {root_run_key(run), names, sources, processors});
}

// The JVM's properties are shared by all runs, so they get only what is the same for all: kettle.properties.
void set_properties(const java::Classes& java) {
  static std::once_flag once;
  std::call_once(once, [&] {
    const Variables root = root_variables();
    const java::Object properties = java.call("java.lang.System", "getProperties");
    for (const auto& [name, value] : root.own()) properties.call("putIfAbsent", {name, value});
  });
}

std::vector<std::string> tags_and_names(const std::vector<TaggedStep>& lines) {
  std::vector<std::string> texts;
  for (const TaggedStep& line : lines) texts.insert(texts.end(), {line.tag, line.step.text});
  return texts;
}

// Returns the info steps' fields. With `keeps_apart`, each of the other hops is a source too.
std::vector<java::Object> take_sources(const Options& options, StepContext& step, bool keeps_apart, ClassPlan& plan) {
  std::vector<std::pair<std::string, Stream>> infos;
  std::vector<java::Object> info_fields;
  for (const std::string& from : step.input_steps()) {
    const auto is_from = [&](const TaggedStep& line) { return equals_ignoring_case(line.step.text, from); };
    if (std::ranges::any_of(options.info_steps, is_from)) {
      infos.emplace_back(from, step.input_from({from}));
      info_fields.push_back(fields_to_java(infos.back().second.schema, step.settings()));
    } else if (keeps_apart) {
      plan.sources.emplace_back(from, step.input_from({from}));
    }
  }
  if (const std::vector<std::string> rest = step.input_steps(); !rest.empty())
    plan.sources.emplace_back(rest[0], step.input());
  if (!plan.sources.empty()) plan.input = plan.sources.front().second.schema;
  plan.sources.insert(plan.sources.end(), infos.begin(), infos.end());
  return info_fields;
}

Schema output_fields(const Options& options, StepContext& step, const ClassPlan& plan, const java::Object& infos) {
  const ValueSettings& settings = step.settings();
  Schema added, output = options.clears_fields ? Schema() : plan.input;
  for (const NewField& line : options.fields) {
    if (line.type == no_type) throw invalid("the field {} needs a type", shown(line.name));
    Field field = new_field(line.name, line.type, settings);
    field.format.length = line.length;
    field.format.precision = line.precision;
    added.append(field);
    output.append(field);
  }
  java::Services variables;
  define_variables(variables, step.variables());
  const java::Object chosen =
      plan.classes.call("outputFields", {variables.handle(), step.name(), options.clears_fields,
                                         fields_to_java(plan.input, settings), infos, fields_to_java(added, settings)});
  return chosen.is_null() ? output : fields_from_java(chosen, plan.input, settings);
}

// Where the code picks hops itself, it also deals the rows of putRow, and must leave the error hop alone.
void take_targets(const StepContext& step, ClassPlan& plan) {
  const XmlElement& root = step.transformation().document().root;
  plan.targets = step.output_steps();
  for (const XmlElement* handling : root.all("step_error_handling/error")) {
    if (!step.has_error_hop() || !equals_ignoring_case(handling->text_at("source_step"), step.name())) continue;
    std::erase_if(plan.targets,
                  [&](const auto& to) { return equals_ignoring_case(to, handling->text_at("target_step")); });
  }
  for (const XmlElement* element : root.all("step")) {
    const std::string& distributes = element->text_at("distribute");
    if (element->text_at("name") == step.name()) plan.distributes = distributes.empty() || is_yes(distributes);
  }
}

void bind(const Options& options, StepContext& step) {
  std::string code;
  for (const Definition& line : options.classes) code += line.source + '\n';
  const auto has = [&](std::string_view pattern) {
    return static_cast<bool>(JavaRegex(pattern, JavaRegex::Extent::Anywhere).find(code));
  };
  const java::Classes java(java::settings_of(step.variables(), step.settings()));
  set_properties(java);
  ClassPlan plan{.java = java,
                 .classes = compile(java, options.classes, step.transformation()),
                 .info_steps = tags_and_names(options.info_steps),
                 .target_steps = tags_and_names(options.target_steps),
                 .clears_fields = options.clears_fields,
                 .has_effects = java::may_have_effects(code)};
  for (const TaggedValue& line : options.parameters)
    plan.parameters.insert(plan.parameters.end(), {line.tag, line.value});
  const std::vector<java::Object> infos = take_sources(options, step, has("InputRowSet"), plan);
  plan.output = output_fields(options, step, plan, infos);
  plan.rejects_input = !plan.sources.empty() && has(R"(putError\s*\(\s*[\w.]*[iI]nput)");
  if (has("TargetRowSet|OutputRowSet")) take_targets(step, plan);

  const std::vector<std::string> targets = plan.targets;
  const std::vector<Stream> streams = run_class(step, std::move(plan));
  step.emit(streams.front());
  for (size_t i = 0; i < targets.size(); ++i) step.emit_to({targets[i]}, streams[i + 1]);
}

const Step registration =
    define_step("UserDefinedJavaClass", bind).rejects("").doc("Runs a Java class over the rows. See [Java](java.md).");

}  // namespace
}  // namespace samovar::kettle
