#include "runner/bound_document.hpp"

#include "base/secrets.hpp"
#include "clover/fed_graph.hpp"
#include "engine/plan_passes.hpp"
#include "kettle/transformation.hpp"
#include "operators/rewrites.hpp"

namespace samovar {
namespace {

NamedValues parameters_taken(const Request& request, const XmlDocument& document) {
  NamedValues taken = request.parameters;
  std::erase_if(taken, [&, declared = kettle::declared_parameters(document)](const auto& given) {
    return request.takes_only_declared && std::ranges::count(declared, given.first, &kettle::Parameter::name) == 0;
  });
  return taken;
}

}  // namespace

std::shared_ptr<const XmlDocument> load_document(const Session& session, const std::string& path) {
  std::error_code missing;
  const bool is_plain = std::filesystem::exists(path, missing) || path.find_first_of(":\\") == std::string::npos;
  return session.documents().load(is_plain ? path : local_path(path, session.resources().path_maps));
}

BoundDocument::BoundDocument(const Session& session, const Request& request, std::stop_token stop)
    : path_(request.path),
      family_(request.log == nullptr ? session.resources() : kettle::with_log(session.resources(), *request.log),
              session.variables(), session.documents()),
      context_(family_.resources),
      plan_(*context_) {
  family_.repository = request.repository;
  family_.stop = std::move(stop);
  record_problems([&] { bind(session, request); });
}

void BoundDocument::bind(const Session& session, const Request& request) {
  document_ = load_document(session, path_);
  path_ = document_->path;
  const std::string& root = document_->root.name;
  if (root == "transformation" || root == "job") {
    if (root == "job") dialect_ = Dialect::KettleJob;
    kettle_run_ = std::make_unique<kettle::DocumentRun>(
        family_, nullptr, document_,
        kettle::Invocation{.parameters = parameters_taken(request, *document_), .arguments = request.arguments});
    // It may have a log of its own.
    plan_.reset();
    plan_.emplace(context_.emplace(kettle_run_->resources()));
    if (root == "transformation") {
      bind_steps_ = [this, feeds = request.feeds] { return kettle::plan_transformation(*kettle_run_, *plan_, feeds); };
    } else if (!request.feeds.empty()) {
      throw invalid("a job has no steps to feed; take one of its transformations");
    }
  } else if (root == "Graph") {
    dialect_ = Dialect::Clover;
    for (const auto& [name, value] : request.parameters) note_parameter(name, value);
    bind_steps_ = [this, &session, parameters = request.parameters, feeds = request.feeds] {
      return clover::plan_fed_graph(*document_, session.variables(), parameters, *plan_, feeds);
    };
  } else {
    throw invalid("it is no Kettle transformation, Kettle job or Clover graph: its root element is <{}>", root);
  }
  if (bind_steps_) problems_ = bind_steps_();
}

void BoundDocument::record_end(kettle::Result result, const std::vector<StepCounts>& steps,
                               std::vector<Error>& errors) {
  if (!record_) return;
  result.errors = std::ssize(errors);
  record_->finish(result, steps, {}, errors);
}

void BoundDocument::connect(Intent intent) {
  if (problems_.empty() && intent == Intent::Run && dialect_ == Dialect::Kettle)
    record_problems([&] { record_.emplace(*kettle_run_); });
  // A look at one step does not mind the problems of another.
  if (context_->databases && (problems_.empty() || intent == Intent::Look))
    record_problems([&] { problems_ = bind_connected(*plan_, intent, bind_steps_); });
}

void BoundDocument::extend(const std::function<void(Plan&)>& addition) {
  if (problems_.empty()) record_problems([&] { addition(*plan_); });
}

void BoundDocument::finish(bool will_be_cut) {
  if (problems_.empty()) record_problems([&] { will_be_cut ? prune_columns(*plan_) : optimise(*plan_); });
  record_problems([&] {
    for (Error& problem : missing_files(*plan_)) {
      const auto is_same = [&](const Error& known) { return known.describe() == problem.describe(); };
      if (std::ranges::none_of(problems_, is_same)) problems_.push_back(std::move(problem));
    }
  });
}

void BoundDocument::record_problems(const std::function<void()>& work) {
  try {
    work();
  } catch (const std::exception&) {
    problems_.push_back(current_error().at({.document = path_}));
  }
}

}  // namespace samovar
