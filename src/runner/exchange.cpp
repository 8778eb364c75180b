#include "runner/exchange.hpp"

#include "base/strings.hpp"
#include "operators/hops.hpp"

namespace samovar {

ArrowForm parse_arrow_form(std::string_view name) {
  if (name == "natural") return ArrowForm::Natural;
  if (name == "fitted") return ArrowForm::Fitted;
  if (name == "exact") return ArrowForm::Exact;
  throw invalid("the Arrow form {} is none of natural, fitted and exact", shown(name));
}

std::vector<Feed> arrow_feeds(const std::vector<StepPath>& paths, const std::stop_token& stop) {
  std::vector<Feed> feeds;
  for (const StepPath& given : paths) {
    // A document that uses a database is bound twice.
    const auto opened = std::make_shared<std::shared_ptr<ArrowFeed>>();
    const auto rows = [opened, stop, path = given.path == "-" ? "/dev/stdin" : given.path](Builder& builder) {
      std::atomic<bool> cancelled = false;
      const std::stop_callback on_stop(stop, [&] { cancelled = true; });
      try {
        if (!*opened) *opened = std::make_shared<ArrowFeed>(path, cancelled);
      } catch (const Cancelled&) {
        throw environment("the run was stopped");
      }
      return read_arrow_stream(builder, *opened);
    };
    feeds.push_back({given.step, rows});
  }
  return feeds;
}

void add_emits(Plan& plan, std::vector<StepPath>& waiting) {
  const bool binds_more =
      std::ranges::any_of(plan.nodes, [](const Node& node) { return node.op && node.step->type == "planner"; });
  for (const StepPath& emit : std::exchange(waiting, {})) {
    const auto* named = find_stream(plan, emit.step);
    if (named == nullptr) {
      if (!binds_more) throw no_such_stream(plan, emit.step);
      waiting.push_back(emit);
      continue;
    }
    const StepRecord& step = *plan.nodes[named->second.back().id.node].step;
    Builder builder(plan, plan.add_step({}, "emit", 0, step.phase));
    const std::string path = emit.path == "-" ? "/dev/stdout" : plan.run.files.resolve(emit.path);
    at_place(step.place, [&] { write_arrow_stream(builder, concatenate(builder, named->second), path, emit.output); });
  }
}

const std::pair<std::string, std::vector<Stream>>* find_stream(const Plan& plan, const std::string& step) {
  const auto found = std::find_if(plan.named_streams.rbegin(), plan.named_streams.rend(), [&](const auto& named) {
    return step.empty() ? !named.first.ends_with("#error")
                        : equals_ignoring_case(named.first, step) || named.first == step + ":0";
  });
  return found == plan.named_streams.rend() ? nullptr : &*found;
}

Error no_such_stream(const Plan& plan, const std::string& step) {
  std::vector<std::string> names;
  for (const auto& named : plan.named_streams) names.push_back(named.first);
  if (names.empty()) return invalid("it has no rows of its own; for a job, take one of its transformations");
  return no_such_step(step, names);
}

}  // namespace samovar
