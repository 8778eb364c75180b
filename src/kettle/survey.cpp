#include "kettle/survey.hpp"

#include <set>

#include "document/document_cache.hpp"
#include "kettle/child_entry.hpp"
#include "kettle/empty_variable.hpp"
#include "kettle/job.hpp"
#include "kettle/transformation.hpp"

namespace samovar::kettle {
namespace {

// Stands for a value that only the run will have. No variable has such a name, so it stays as it is.
constexpr std::string_view late_mark = "${?";
std::string late_value(const std::string& name) { return fmt::format("{}{}}}", late_mark, name); }
bool contains(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

void for_each_text(const XmlElement& element, const std::function<void(const XmlElement&)>& visit) {
  if (!element.text.empty()) visit(element);
  for (const XmlElement& child : element.children) for_each_text(child, visit);
}

// Follows the calls in the order of the hops, with the variables that each document would have.
class Surveyor {
 public:
  Surveyor(const DocumentRun& root, bool checks)
      : family_(with_log(root.resources(), silence_), *root.family().system.get(), root.family().documents),
        checks_(checks) {
    family_.repository = root.family().repository;
    const auto document = family_.documents.load(root.document().path);
    DocumentRun run(family_, nullptr, document, {.parameters = root.invocation().parameters});
    survey_.documents.push_back(document);
    by_path_[document->path] = document.get();
    visit(run, Binding::None);
  }

  Survey finish() {
    std::erase_if(survey_.empty_parameters, [&](const std::string& name) { return assigned_.contains(name); });
    // Another branch, or an earlier round of a loop, may set it.
    std::erase_if(survey_.problems, [&](const Error& problem) {
      if (!is_unset_variable(problem)) return false;
      return sets_unknown_names_ || assigned_.contains(variable_names(problem.message).front());
    });
    return std::move(survey_);
  }

 private:
  enum class Binding { None, Whole, Template };

  void attempt(const Place& place, const XmlElement* element, const DocumentRun& run,
               const std::function<void()>& work) {
    try {
      work();
    } catch (const std::exception&) {
      add(current_error().at(place), element, run);
    }
  }

  void add(Error problem, const XmlElement* element, const DocumentRun& run) {
    if (element != nullptr) problem = blame_empty_variable(std::move(problem), *element, *run.variables());
    bool depends_on_run = contains(problem.message, late_mark);
    if (element != nullptr && problem.kind == ErrorKind::Invalid) {
      for (const std::string& name : variable_names(run.document().source_of(element->outer))) {
        depends_on_run |= contains(run.variables()->get(name), late_mark);
      }
    }
    const Place& place = problem.place;
    if (depends_on_run || !reported_.insert({place.document, place.step, problem.message}).second) return;
    survey_.problems.push_back(std::move(problem));
  }

  void visit(DocumentRun& run, Binding binding) {
    for (const Parameter& declared : declared_parameters(run.document())) {
      const bool is_empty = run.variables()->get(declared.name).empty();
      if (is_empty && std::ranges::count(survey_.empty_parameters, declared.name) == 0)
        survey_.empty_parameters.push_back(declared.name);
    }
    attempt({.document = run.document().path}, nullptr, run,
            [&] { run.is_job() ? visit_job(run) : visit_transformation(run, binding); });
  }

  void visit_job(DocumentRun& run) {
    const Job job(run.document());
    if (checks_) std::ranges::for_each(job.unknown_types(), [&](const Error& problem) { add(problem, nullptr, run); });
    for (const EntryCopy* entry : job.reachable()) {
      const XmlElement& element = *entry->settings;
      const Place place = job.place_of(*entry);
      note_scripts(element, run);
      if (entry->type == nullptr) continue;
      if (checks_)
        check_options(place, element, run,
                      [&](const OptionSource& source) { entry->type->run(element, source, nullptr); });
      attempt(place, &element, run, [&] { follow_entry(*entry->type, element, run); });
    }
  }

  void follow_entry(const EntryType& type, const XmlElement& element, DocumentRun& run) {
    const auto variables = run.variables();
    const OptionSource source{[&](std::string_view text) { return variables->expand(text); }};
    const std::string_view id = type.ids.front();
    if (id == "SET_VARIABLES") {
      const bool knew_all = !std::exchange(sets_unknown_names_, true);
      EntryContext context(run, element, {}, silence_, {});
      type.run(element, source, &context);
      sets_unknown_names_ = !knew_all;
      for (const auto now = run.variables(); const auto& [name, value] : now->own()) {
        if (variables->get(name) != value) assigned_.insert(name);
      }
    }
    if (id != "TRANS" && id != "JOB") return;
    const auto options = load_options<ChildEntryOptions>(element, source);
    const auto child = load_child(options.child, id == "JOB" ? DocumentKind::Job : DocumentKind::Transformation, run);
    follow(run, element, child, options.invocation(*child, run, options.for_each_row ? late_value : FieldValue()),
           Binding::Whole);
  }

  void visit_transformation(DocumentRun& run, Binding binding) {
    const Transformation transformation(run.document());
    if (checks_ && binding != Binding::None) {
      RunContext context(run.resources());
      Plan plan(context);
      for (Error& problem : plan_transformation(run, plan)) {
        if (binding == Binding::Template && problem.kind != ErrorKind::Unsupported) continue;
        const auto step = std::ranges::find(transformation.steps, problem.place.step, &StepNode::name);
        add(std::move(problem), step == transformation.steps.end() ? nullptr : step->element, run);
      }
    }
    for (const StepNode& step : transformation.steps) {
      const XmlElement& element = *step.element;
      const Place place{run.document().path, element.line, step.name};
      const StepType* type = Catalogue<StepType>::find(element.text_at("type"));
      if (type == nullptr) continue;
      if (checks_ && binding != Binding::Template) {
        check_options(place, element, run, [&](const OptionSource& source) { type->bind(element, source, nullptr); });
      }
      attempt(place, &element, run, [&] { follow_step(type->ids.front(), element, run); });
    }
    for (const StepNode& step : transformation.steps) {
      note_scripts(*step.element, run);
      if (step.element->text_at("type") != "SetVariable") continue;
      for (const XmlElement* name : step.element->all("fields/field/variable_name")) set_late(name->text, run);
    }
  }

  void follow_step(std::string_view id, const XmlElement& element, DocumentRun& run) {
    const bool is_executor = id == "TransExecutor" || id == "JobExecutor";
    if (!is_executor && id != "Mapping" && id != "SimpleMapping" && id != "SingleThreader" && id != "MetaInject")
      return;
    const auto variables = run.variables();
    const OptionSource source{[&](std::string_view text) { return variables->expand(text); }};
    const DocumentKind kind = id == "JobExecutor" ? DocumentKind::Job : DocumentKind::Transformation;
    const auto child = load_child(load_options<ChildReference>(element, source), kind, run);
    PassedParameters passed;
    if (const XmlElement* list = element.find(id.ends_with("Mapping") ? "mappings/parameters" : "parameters")) {
      passed = id == "SingleThreader" ? load_options<PassedParameters>(*list, source)
                                      : load_options<MappedVariables>(*list, source).passed();
    }
    // A mapping is bound with its caller.
    follow(run, element, child,
           {parameters_for(*child, passed, *variables, late_value, is_executor), passed.passes_all},
           is_executor          ? Binding::Whole
           : id == "MetaInject" ? Binding::Template
                                : Binding::None);
  }

  void follow(DocumentRun& caller, const XmlElement& element, const std::shared_ptr<const XmlDocument>& child,
              Invocation invocation, Binding binding) {
    constexpr size_t most_visits_of_a_document = 100;
    const auto [known, is_new] = by_path_.emplace(child->path, child.get());
    if (is_new) survey_.documents.push_back(child);
    survey_.calls.push_back({&caller.document(), &element, known->second});
    for (const DocumentRun* above = &caller; above != nullptr; above = above->caller()) {
      if (&above->document() == known->second) return;
    }
    std::set<NamedValues>& visits = visits_[known->second];
    if (visits.size() == most_visits_of_a_document || !visits.insert(invocation.parameters).second) return;
    const auto kept = std::ranges::find(survey_.documents, known->second, &std::shared_ptr<const XmlDocument>::get);
    DocumentRun run(family_, &caller, *kept, std::move(invocation));
    visit(run, binding);
  }

  // `load` reads the options. SQL gets its variables later, and a shell script has variables of its own.
  void check_options(const Place& place, const XmlElement& element, const DocumentRun& run,
                     const std::function<void(const OptionSource&)>& load) {
    const auto variables = run.variables();
    const auto expand = [&](std::string_view text) {
      std::string value = variables->expand(text);
      for (const std::string& name : variable_names(value)) {
        attempt(place, nullptr, run, [&] { require_no_variables("${" + name + "}"); });
      }
      return value;
    };
    attempt(place, &element, run, [&] {
      load({expand});
      expand(element.text_at("sql"));
    });
  }

  void note_scripts(const XmlElement& element, DocumentRun& run) {
    constexpr std::string_view call = "setVariable";
    if (!contains(run.document().source_of(element.outer), call)) return;
    for_each_text(element, [&](const XmlElement& option) {
      const std::vector<std::string> pieces = split(option.text, call);
      for (size_t i = 1; i < pieces.size(); ++i) {
        std::string_view rest = trimmed(pieces[i]);
        if (!rest.starts_with('(')) continue;
        rest = trimmed(rest.substr(1));
        const size_t end =
            rest.starts_with('"') || rest.starts_with('\'') ? rest.find(rest.front(), 1) : std::string_view::npos;
        const bool is_literal = end != std::string_view::npos && trimmed(rest.substr(end + 1)).starts_with(',');
        if (is_literal) set_late(std::string(rest.substr(1, end - 1)), run);
        sets_unknown_names_ |= !is_literal;
      }
    });
  }

  void set_late(const std::string& name, DocumentRun& run) {
    assigned_.insert(name);
    run.set_variable(name, late_value(name), Scope::RootJob);
  }

  Log silence_{LogLevel::Nothing, {}};
  Family family_;
  const bool checks_;
  Survey survey_;
  std::map<std::string, const XmlDocument*> by_path_;
  std::map<const XmlDocument*, std::set<NamedValues>> visits_;
  std::set<std::array<std::string, 3>> reported_;
  std::set<std::string> assigned_;
  bool sets_unknown_names_ = false;
};

}  // namespace

bool is_unset_variable(const Error& problem) {
  return problem.kind == ErrorKind::Environment && problem.message.starts_with("the variable ${");
}

Survey survey(const DocumentRun& root) { return Surveyor(root, false).finish(); }

Survey survey_with_checks(const DocumentRun& root) { return Surveyor(root, true).finish(); }

}  // namespace samovar::kettle
