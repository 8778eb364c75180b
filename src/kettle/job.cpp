#include "kettle/job.hpp"

#include <set>

namespace samovar::kettle {
namespace {

bool is_yes_or_absent(const XmlElement& element, std::string_view tag) {
  return element.text_at(tag).empty() || is_yes(element.text_at(tag));
}

bool is_special(const EntryCopy& entry) { return entry.settings->text_at("type") == "SPECIAL"; }

}  // namespace

Job::Job(const XmlDocument& source) : document(source) {
  using Key = std::pair<std::string, int64_t>;
  const auto key_of = [](const XmlElement& element, std::string_view name_tag, std::string_view number_tag) {
    return Key(fold_case(element.text_at(name_tag)), parse_integer(element.text_at(number_tag)).value_or(0));
  };
  std::map<Key, size_t> positions;
  for (const XmlElement* element : document.root.all("entries/entry")) {
    // Of two entries with one name and number, Kettle keeps the later.
    const auto [known, is_new] = positions.emplace(key_of(*element, "name", "nr"), entries.size());
    (is_new ? entries.emplace_back() : entries[known->second]) = {
        .name = element->text_at("name"),
        .settings = element,
        .starts_in_parallel = is_yes(element->text_at("parallel"))};
  }
  for (EntryCopy& entry : entries) {
    entry.original = positions.lower_bound({fold_case(entry.name), INT64_MIN})->second;
    entry.settings = entries[entry.original].settings;
    entry.type = Catalogue<EntryType>::find(entry.settings->text_at("type"));
  }
  const auto first = std::ranges::find_if(
      entries, [](const EntryCopy& entry) { return is_special(entry) && is_yes(entry.settings->text_at("start")); });
  if (first == entries.end()) throw invalid("the job has no START entry").at({.document = document.path});
  start = first->original;

  for (const XmlElement* hop : document.root.all("hops/hop")) {
    if (!is_yes_or_absent(*hop, "enabled")) continue;
    const auto from = positions.find(key_of(*hop, "from", "from_nr")), to = positions.find(key_of(*hop, "to", "to_nr"));
    if (from == positions.end() || to == positions.end()) {
      throw invalid("a hop names the entry {}, which does not exist",
                    shown(hop->text_at(from == positions.end() ? "from" : "to")))
          .at(document.place(*hop));
    }
    EntryCopy& entry = entries[from->second];
    if (is_yes(hop->text_at("unconditional"))) {
      entry.hops.push_back({to->second});
    } else if (!is_special(entry)) {
      entry.hops.push_back({to->second, is_yes_or_absent(*hop, "evaluation")});
    }
  }
}

std::vector<const EntryCopy*> Job::reachable() const {
  std::vector<size_t> found = {start};
  std::set<size_t> seen = {start}, listed;
  std::vector<const EntryCopy*> originals;
  for (size_t i = 0; i < found.size(); ++i) {
    const EntryCopy& entry = entries[found[i]];
    if (listed.insert(entry.original).second) originals.push_back(&entries[entry.original]);
    for (const EntryCopy::Hop& hop : entry.hops) {
      if (seen.insert(hop.to).second) found.push_back(hop.to);
    }
  }
  return originals;
}

std::vector<Error> Job::unknown_types() const {
  std::vector<Error> problems;
  for (const EntryCopy* entry : reachable()) {
    if (entry->type != nullptr) continue;
    problems.push_back(unsupported("the job entry type {} is not supported", shown(entry->settings->text_at("type")))
                           .at(place_of(*entry)));
  }
  return problems;
}

}  // namespace samovar::kettle
