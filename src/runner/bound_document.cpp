#include "runner/bound_document.hpp"

#include "engine/plan_passes.hpp"
#include "kettle/transformation.hpp"

namespace samovar {

BoundDocument::BoundDocument(const Session& session, const std::string& path, const NamedValues& parameters)
    : path_(path), context_(session.resources()), plan_(context_) {
  record_problems([&] { bind(session, parameters); });
}

void BoundDocument::bind(const Session& session, const NamedValues& parameters) {
  if (!context_.files.exists(path_))
    path_ = path_.find_first_of(":\\") == std::string::npos ? path_ : context_.files.resolve(path_);
  document_ = XmlDocument::load(path_);
  const std::string& root = document_.root.name;
  if (root == "transformation") {
    problems_ = kettle::plan_transformation(document_, session.variables(), parameters, plan_);
  } else if (root == "job") {
    throw unsupported("Kettle jobs are not supported");
  } else {
    throw invalid("it is no Kettle transformation or Clover graph: its root element is <{}>", root);
  }
}

void BoundDocument::extend(const std::function<void(Plan&)>& addition) {
  if (problems_.empty()) record_problems([&] { addition(plan_); });
}

void BoundDocument::finish() {
  if (problems_.empty()) record_problems([&] { prune_columns(plan_); });
  record_problems([&] {
    for (Error& problem : missing_files(plan_)) problems_.push_back(std::move(problem));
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
