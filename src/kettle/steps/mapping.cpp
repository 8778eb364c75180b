#include "kettle/child_step.hpp"
#include "operators/hops.hpp"
#include "operators/project.hpp"

namespace samovar::kettle {
namespace {

struct Rename {
  InputField from;
  std::string to;

  static void describe(OptionSet<Rename>& set) {
    set.add("parent", &Rename::from).doc("The field's name before.");
    set.add("child", &Rename::to).doc("Its name after.");
  }
};

struct Path {
  StepName from, to;
  bool renames_back = false;
  std::vector<Rename> renames;

  static void describe(OptionSet<Path>& set) {
    set.add("input_step", &Path::from).doc("The step that the rows come from. Unset: any.");
    set.add("output_step", &Path::to).doc("The step that they go to. Unset: any.");
    set.add("rename_on_output", &Path::renames_back)
        .doc("For an input: its fields get their names back on the way out.");
    set.add("renames", &Path::renames).tag("connector").doc("Fields to rename on the way.");
  }
};

struct OldRename {
  InputField outside, inside;

  static void describe(OptionSet<OldRename>& set) {
    set.add("field", &OldRename::outside).doc("The field's name here.");
    set.add("mapping", &OldRename::inside).doc("Its name in the mapping.");
  }
};

struct Options {
  ChildReference child;
  std::vector<Path> inputs, outputs;
  MappedVariables variables;
  std::vector<OldRename> old_inputs, old_outputs;

  static void describe(OptionSet<Options>& set) {
    set.add("child", &Options::child).tag(".");
    set.add("inputs", &Options::inputs)
        .tag("mappings/input/mapping")
        .doc("From steps here to its Mapping input steps.");
    set.add("outputs", &Options::outputs)
        .tag("mappings/output/mapping")
        .doc("From its Mapping output steps to steps here.");
    set.add("parameters", &Options::variables).tag("mappings/parameters");
    set.add("old_inputs", &Options::old_inputs).tag("input/connector").doc("Kettle 2's renames on the way in.");
    set.add("old_outputs", &Options::old_outputs).tag("output/connector").doc("Kettle 2's renames on the way out.");
  }
};

std::vector<std::string> steps_of_type(const XmlDocument& child, std::string_view type) {
  std::vector<std::string> names;
  for (const Transformation shape(child); const StepNode& node : shape.steps) {
    if (node.element->text_at("type") == type) names.push_back(node.name);
  }
  return names;
}

// The only one, or else the one that is named.
std::string one_of(const std::vector<std::string>& steps, const StepName& named, const XmlDocument& child,
                   std::string_view kind) {
  if (steps.size() == 1) return steps.front();
  if (!steps.empty() && !named.empty()) return step_in(child, named);
  throw invalid("\"{}\" has {} {} steps, and the step does not say which to use", child.path, steps.size(), kind);
}

// Only on the way in must the fields exist.
Stream renamed(StepContext& step, const Stream& stream, const std::vector<Rename>& renames, bool is_input) {
  if (renames.empty()) return stream;
  Fields fields = step.fields(stream);
  for (const auto& [from, to] : renames) {
    const auto index =
        is_input && !stream.has_no_rows ? require(fields.schema(), from) : fields.schema().find(from.text);
    if (index) fields.edit(*index).name = to;
  }
  return project(step, stream, fields);
}

MappingLink link_inputs(std::vector<Path> paths, const XmlDocument& child, StepContext& step) {
  const std::vector<std::string> entrances = steps_of_type(child, "MappingInput");
  if (entrances.empty() && step.input_steps().empty()) return {};
  // The hops that are named are taken first.
  std::ranges::stable_partition(paths, [](const Path& path) { return !path.from.empty(); });
  std::map<std::string, std::vector<Stream>> streams;
  for (const Path& path : paths) {
    const Stream rows = path.from.empty() || paths.size() == 1 ? step.input() : step.input_from(path.from);
    streams[one_of(entrances, path.to, child, "Mapping input")].push_back(renamed(step, rows, path.renames, true));
  }
  if (paths.size() > 1 && !paths.back().from.empty() && !step.input_steps().empty()) {
    streams[one_of(entrances, {}, child, "Mapping input")].push_back(step.input());
  }
  MappingLink link;
  for (const auto& [name, parts] : streams)
    link.feeds[name] = [rows = concatenate(step, parts)](Builder&) { return rows; };
  return link;
}

void route(const std::vector<Path>& paths, const std::vector<Stream>& streams, StepContext& step) {
  step.emit(streams.back());
  if (paths.size() == 1) return;
  for (const std::string& target : step.output_steps()) {
    const auto is_for = [&](const Path& path) { return equals_ignoring_case(path.to.text, target); };
    const bool is_named = std::ranges::any_of(paths, is_for);
    for (size_t i = 0; i < paths.size(); ++i) {
      if (!is_for(paths[i]) && (is_named || !paths[i].to.empty())) continue;
      step.emit_to({target}, streams[i]);
    }
  }
}

void bind(const Options& options, StepContext& step) {
  std::vector<Path> inputs = options.inputs, outputs = options.outputs;
  if (inputs.empty()) inputs.emplace_back();
  if (outputs.empty()) outputs.emplace_back();
  for (const auto& [outside, inside] : options.old_inputs) inputs.front().renames.push_back({outside, inside.text});
  for (const auto& [outside, inside] : options.old_outputs) outputs.front().renames.push_back({inside, outside.text});

  const auto child = load_child(options.child, DocumentKind::Transformation, step.transformation());
  const auto inside =
      bind_inside(step.whole_plan(), step, child, options.variables.passed(), link_inputs(inputs, *child, step));
  const std::vector<std::string> exits = steps_of_type(*child, "MappingOutput");
  if (exits.empty() && step.output_steps().empty()) return step.emit(empty_stream(step, {}));

  std::vector<Stream> streams;
  for (const Path& output : outputs) {
    std::vector<Rename> renames;
    for (const Path& input : inputs) {
      for (const auto& [from, to] : input.renames_back ? input.renames : std::vector<Rename>())
        renames.push_back({{to}, from.text});
    }
    renames.insert(renames.end(), output.renames.begin(), output.renames.end());
    streams.push_back(renamed(step, inside.at(one_of(exits, output.from, *child, "Mapping output")), renames, false));
  }
  route(outputs, streams, step);
}

const Step mapping =
    define_step("Mapping", bind).doc("Passes rows through another transformation, as if its steps stood here.");
const Step simple_mapping = define_step("SimpleMapping", bind).doc("A Mapping with one input and one output.");

}  // namespace
}  // namespace samovar::kettle
