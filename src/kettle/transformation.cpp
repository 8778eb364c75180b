#include "kettle/transformation.hpp"

#include <set>

namespace samovar::kettle {
namespace {

bool is_enabled(const XmlElement& hop) { return hop.text_at("enabled").empty() || is_yes(hop.text_at("enabled")); }

// Positions in `steps`, earliest in the file first among those that are ready.
std::vector<size_t> running_order(const std::vector<StepNode>& steps, const std::vector<Hop>& hops,
                                  const std::vector<bool>& runs, const XmlDocument& document) {
  std::vector<size_t> order, waiting(steps.size());
  std::set<size_t> ready;
  for (size_t i = 0; i < steps.size(); ++i) {
    waiting[i] = steps[i].hops_in.size();
    if (runs[i] && waiting[i] == 0) ready.insert(i);
  }
  while (!ready.empty()) {
    order.push_back(ready.extract(ready.begin()).value());
    for (const size_t hop : steps[order.back()].hops_out) {
      if (--waiting[hops[hop].to] == 0) ready.insert(hops[hop].to);
    }
  }
  for (size_t i = 0; i < steps.size(); ++i) {
    if (waiting[i] == 0) continue;
    throw invalid("the hops that lead to it form a loop")
        .at({.step = steps[i].name})
        .at(document.place(*steps[i].element));
  }
  return order;
}

}  // namespace

Transformation::Transformation(const XmlDocument& source) : document(source) {
  std::vector<StepNode> all;
  std::map<std::string, size_t> by_name;
  for (const XmlElement* element : document.root.all("step")) {
    // Of two steps with one name, Kettle keeps the later.
    const auto [entry, is_new] = by_name.emplace(fold_case(element->text_at("name")), all.size());
    (is_new ? all.emplace_back() : all[entry->second]) = {element->text_at("name"), element};
  }
  const auto find = [&](const XmlElement& element, std::string_view tag) {
    const auto found = by_name.find(fold_case(element.text_at(tag)));
    return found == by_name.end() ? std::nullopt : std::optional(found->second);
  };
  for (const XmlElement* handling : document.root.all("step_error_handling/error")) {
    const auto step = find(*handling, "source_step");
    if (step && is_yes(handling->text_at("is_enabled"))) all[*step].error_handling = handling;
  }

  // A step runs if it has an enabled hop, or is on the canvas and has no hop at all.
  std::vector<bool> runs;
  runs.reserve(all.size());
  for (const StepNode& step : all) runs.push_back(step.element->text_at("GUI/draw") != "N");
  std::set<std::pair<size_t, size_t>> seen;
  for (const XmlElement* hop : document.root.all("order/hop")) {
    const auto from = find(*hop, "from"), to = find(*hop, "to");
    if (from) runs[*from] = false;
    if (to) runs[*to] = false;
    if (!is_enabled(*hop)) continue;
    if (!from || !to) {
      throw invalid("a hop names the step {}, which does not exist", shown(hop->text_at(from ? "to" : "from")))
          .at(document.place(*hop));
    }
    if (!seen.emplace(*from, *to).second) continue;
    all[*from].hops_out.push_back(hops.size());
    all[*to].hops_in.push_back(hops.size());
    hops.push_back({*from, *to});
  }
  for (const Hop& hop : hops) runs[hop.from] = runs[hop.to] = true;

  std::vector<size_t> position(all.size());
  for (const size_t index : running_order(all, hops, runs, document)) {
    position[index] = steps.size();
    steps.push_back(all[index]);
  }
  for (Hop& hop : hops) hop = {position[hop.from], position[hop.to]};
}

}  // namespace samovar::kettle
