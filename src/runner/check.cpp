#include "runner/check.hpp"

#include <algorithm>
#include <filesystem>
#include <set>

#include "base/strings.hpp"
#include "kettle/misspelt_parameter.hpp"
#include "kettle/survey.hpp"

namespace samovar {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> documents_in(const std::string& folder) {
  std::vector<std::string> found;
  for (fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied), end; entry != end;
       ++entry) {
    const std::string extension = fold_case(entry->path().extension().string());
    if (entry->path().filename().string().starts_with('.')) {
      entry.disable_recursion_pending();
    } else if ((extension == ".ktr" || extension == ".kjb" || extension == ".grf") && !entry->is_directory()) {
      found.push_back(entry->path());
    }
  }
  if (found.empty()) throw environment("there is no .ktr, .kjb or .grf file in \"{}\"", folder);
  std::ranges::sort(found);
  return found;
}

// For each document that another calls, by its canonical path: what the callers found wrong with it.
using Called = std::map<fs::path, std::set<std::string>>;

void add_family_problems(const kettle::DocumentRun& run, const Request& request, std::vector<Error>& problems,
                         Called& called) {
  try {
    kettle::refuse_misspelt(request.parameters, run);
  } catch (const Error& error) {
    problems.insert(problems.begin(), error);
  }
  kettle::Survey survey = kettle::survey_with_checks(run);
  for (const kettle::Survey::Call& call : survey.calls) called.try_emplace(fs::weakly_canonical(call.child->path));
  for (Error& found : survey.problems) {
    if (found.place.document != run.document().path)
      called[fs::weakly_canonical(found.place.document)].insert(found.message);
    const auto is_same = [&](const Error& known) {
      return known.message == found.message && known.place.step == found.place.step &&
             known.place.document == found.place.document;
    };
    if (std::ranges::none_of(problems, is_same)) problems.push_back(std::move(found));
  }
}

// What problems have in common: the message, without the names and values that are each document's own.
std::string cause_of(const Error& problem) {
  std::string message =
      problem.message.substr(0, std::min(problem.message.find('\n'), problem.message.find(" Did you")));
  if (message.ends_with('.')) message.pop_back();
  if (problem.kind == ErrorKind::Unsupported) {
    return problem.place.option.empty() ? message : fmt::format("option \"{}\": {}", problem.place.option, message);
  }
  std::vector<std::string> parts = split(message.substr(0, message.find(": ")), "\"");
  for (size_t quoted = 1; quoted < parts.size(); quoted += 2) parts[quoted] = "...";
  return join(parts, "\"");
}

}  // namespace

std::vector<Verdict> check(const Session& session, const std::vector<std::string>& paths, const Request& request) {
  std::vector<Verdict> verdicts;
  for (const std::string& path : paths) {
    for (std::string& file : fs::is_directory(path) ? documents_in(path) : std::vector{path}) {
      verdicts.push_back({std::move(file)});
    }
  }
  Called called;
  for (Verdict& verdict : verdicts) {
    Request one = request;
    one.path = verdict.file;
    BoundDocument document(session, one);
    document.finish();
    verdict.problems = document.problems();
    if (const kettle::DocumentRun* run = document.kettle_run())
      add_family_problems(*run, one, verdict.problems, called);
  }
  // A child does not lack the variables that its callers give it.
  for (Verdict& verdict : verdicts) {
    std::error_code unreadable;
    const auto found = called.find(fs::weakly_canonical(verdict.file, unreadable));
    std::erase_if(verdict.problems, [&](const Error& problem) {
      return found != called.end() && kettle::is_unset_variable(problem) && !found->second.contains(problem.message);
    });
  }
  return verdicts;
}

std::vector<Blocker> rank_blockers(const std::vector<Verdict>& verdicts) {
  std::map<std::pair<ErrorKind, std::string>, Blocker> by_cause;
  for (const Verdict& verdict : verdicts) {
    std::set<std::pair<ErrorKind, std::string>> causes;
    for (const Error& problem : verdict.problems) causes.emplace(problem.kind, cause_of(problem));
    for (const auto& cause : causes) {
      Blocker& blocker = by_cause.try_emplace(cause, Blocker{cause.first, cause.second}).first->second;
      ++blocker.documents;
      blocker.blocks_alone += causes.size() == 1 ? 1 : 0;
    }
  }
  std::vector<Blocker> blockers;
  blockers.reserve(by_cause.size());
  for (auto& [cause, blocker] : by_cause) blockers.push_back(std::move(blocker));
  std::ranges::stable_sort(blockers, std::greater(),
                           [](const Blocker& blocker) { return std::pair(blocker.documents, blocker.blocks_alone); });
  return blockers;
}

}  // namespace samovar
