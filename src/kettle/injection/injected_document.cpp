#include "kettle/injection/injected_document.hpp"

#include <algorithm>

#include "base/strings.hpp"

namespace samovar::kettle {
namespace {

// Made if need be.
XmlElement& element_at(XmlElement& from, std::string_view path) {
  if (path.empty()) return from;
  const size_t slash = std::min(path.find('/'), path.size());
  const std::string name(path.substr(0, slash));
  auto child = std::ranges::find_if(from.children,
                                    [&](const XmlElement& other) { return equals_ignoring_case(other.name, name); });
  XmlElement& next =
      child != from.children.end() ? *child : from.children.emplace_back(XmlElement{.name = name, .line = from.line});
  return element_at(next, path.substr(std::min(slash + 1, path.size())));
}

struct List {
  List(XmlElement& step, const std::string& path)
      : parent(element_at(step, path.substr(0, path.find('/') == std::string::npos ? 0 : path.rfind('/')))),
        name(path.substr(path.rfind('/') + 1)) {}

  bool is_item(const XmlElement& child) const { return equals_ignoring_case(child.name, name); }

  XmlElement& parent;
  std::string name;
};

void put(XmlElement& holder, const InjectionTarget& target, const std::string& value) {
  if (value.empty()) return;
  XmlElement& option = element_at(holder, target.path);
  if (!target.is_markup) {
    option.text = value;
    return;
  }
  const XmlDocument markup = XmlDocument::parse(value, "the injected condition");
  const XmlElement* inner = markup.root.name == option.name ? &markup.root : markup.root.find(option.name);
  if (inner == nullptr) throw invalid("the injected XML has no <{}>", option.name);
  option.children = inner->children;
}

void inject(XmlElement& step, const Injection& injection) {
  if (injection.target.list.empty()) return put(step, injection.target, injection.values.front());
  const List list(step, injection.target.list);
  const auto is_item = [&](const XmlElement& child) { return list.is_item(child); };
  std::vector<XmlElement>& children = list.parent.children;
  for (size_t count = std::ranges::count_if(children, is_item);
       count < injection.values.size() && !injection.is_constant; ++count) {
    children.push_back({.name = list.name, .line = step.line});
  }
  size_t row = 0;
  for (XmlElement& child : children) {
    if (is_item(child) && row < injection.values.size())
      put(child, injection.target, injection.values[injection.is_constant ? 0 : row++]);
  }
}

std::string escaped(std::string_view text) {
  std::string result(text);
  for (const auto& [from, to] :
       {std::pair("&", "&amp;"), {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}, {"\r", "&#xd;"}}) {
    result = replace_all(result, from, to);
  }
  return result;
}

void write(const XmlElement& element, size_t depth, std::string& out) {
  out.append(2 * depth, ' ') += "<" + element.name;
  for (const auto& [name, value] : element.attributes) out += fmt::format(" {}=\"{}\"", name, escaped(value));
  out += element.children.empty() ? ">" + escaped(element.text) : ">\n";
  for (const XmlElement& child : element.children) write(child, depth + 1, out);
  out.append(element.children.empty() ? 0 : 2 * depth, ' ') += fmt::format("</{}>\n", element.name);
}

}  // namespace

XmlDocument injected_document(const XmlDocument& pattern, std::vector<Injection> injections) {
  std::erase_if(injections, [](const Injection& injection) { return injection.values.empty(); });
  std::ranges::stable_partition(injections, [](const Injection& injection) { return !injection.is_constant; });
  XmlDocument document = pattern;
  for (XmlElement& step : document.root.children) {
    const auto is_for_step = [&, name = step.text_at("name")](const Injection& injection) {
      return step.name == "step" && equals_ignoring_case(name, injection.step);
    };
    for (const Injection& injection : injections) {
      if (!is_for_step(injection) || !injection.target.replaces_list || injection.is_constant) continue;
      const List list(step, injection.target.list);
      std::erase_if(list.parent.children, [&](const XmlElement& child) { return list.is_item(child); });
    }
    for (const Injection& injection : injections) {
      if (is_for_step(injection)) inject(step, injection);
    }
  }
  return document;
}

std::string injected_file(XmlDocument document, const std::string& name) {
  element_at(document.root, "info/name").text = name;
  std::string out = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";
  write(document.root, 0, out);
  return out;
}

}  // namespace samovar::kettle
