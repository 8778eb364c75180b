#include "clover/globals.hpp"

namespace samovar::clover {

Declaration::Declaration(const Graph& graph, std::string_view tag, std::string_view name,
                         std::string_view file_attribute) {
  std::vector<const XmlElement*> all = graph.globals(tag);
  std::ranges::stable_partition(all, [&](const XmlElement* own) { return graph.attribute(*own, "id") == name; });
  std::vector<std::string> known;
  for (const XmlElement* own : all) {
    element = *own;
    id = known.emplace_back(graph.attribute(element, "id"));
    const std::string file = graph.attribute(element, file_attribute);
    is_external = !file.empty();
    if (is_external) {
      const NamedValues more =
          at_place({.line = element.line}, [&] { return load_properties(graph.parameters.path(file)); });
      element.attributes.insert(element.attributes.end(), more.begin(), more.end());
    }
    type = graph.attribute(element, "type");
    if (id == name || known.emplace_back(graph.attribute(element, "name")) == name) return;
  }
  throw invalid("the graph has no <{}> with the id or name {}.{}", tag, shown(name), suggestion(name, known));
}

}  // namespace samovar::clover
