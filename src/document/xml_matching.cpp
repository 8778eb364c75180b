#include "document/xml_matching.hpp"

#include <algorithm>
#include <map>

namespace samovar {
namespace {

using Origins = std::vector<std::optional<size_t>>;

size_t mixed(size_t seed, std::string_view text) { return seed * 1'000'003 + std::hash<std::string_view>()(text); }

size_t by_tag(const XmlElement& element) { return mixed(0, element.name); }

size_t by_name(const XmlElement& element) {
  const std::string* id = element.attribute("id");
  return mixed(by_tag(element), id != nullptr ? *id : element.text_at("name"));
}

size_t by_content(const XmlElement& element) {
  size_t hash = mixed(by_tag(element), element.text), attributes = 0;
  for (const auto& [name, value] : element.attributes) attributes += mixed(mixed(0, name), value);
  for (const XmlElement& child : element.children) hash = hash * 31 + by_content(child);
  return hash + attributes;
}

// Keeps the longest rising sequence. The others have moved, and are written anew.
Origins only_rising(const Origins& origins) {
  std::vector<size_t> ends;
  Origins previous(origins.size()), kept(origins.size());
  for (size_t i = 0; i < origins.size(); ++i) {
    if (!origins[i]) continue;
    const auto place = std::ranges::lower_bound(ends, *origins[i], {}, [&](size_t end) { return *origins[end]; });
    if (place != ends.begin()) previous[i] = *(place - 1);
    (place == ends.end() ? ends.emplace_back() : *place) = i;
  }
  if (ends.empty()) return kept;
  for (std::optional<size_t> i = ends.back(); i; i = previous[*i]) kept[*i] = origins[*i];
  return kept;
}

}  // namespace

Origins match_children(const XmlElement& old, const XmlElement& wanted) {
  // Without this, a change to one of several equal items would seem to move the others.
  if (std::ranges::equal(old.children, wanted.children, {}, by_name, by_name)) {
    Origins same(old.children.size());
    for (size_t i = 0; i < same.size(); ++i) same[i] = i;
    return same;
  }
  Origins origins(wanted.children.size());
  std::vector<bool> is_taken(old.children.size());
  for (const auto key : {by_content, by_name, by_tag}) {
    std::multimap<size_t, size_t> free;
    for (size_t i = 0; i < is_taken.size(); ++i) {
      if (!is_taken[i]) free.emplace(key(old.children[i]), i);
    }
    for (size_t i = 0; i < origins.size() && !free.empty(); ++i) {
      if (origins[i]) continue;
      const size_t hash = key(wanted.children[i]);
      const auto first = free.lower_bound(hash);
      if (first == free.end() || first->first != hash) continue;
      origins[i] = first->second;
      is_taken[first->second] = true;
      free.erase(first);
    }
  }
  return only_rising(origins);
}

}  // namespace samovar
