#include "server/document_json.hpp"

#include <set>

#include "base/secrets.hpp"
#include "document/variables.hpp"

namespace samovar::server {
namespace {

using Names = std::set<std::string>;

void add_secret_variables(const XmlElement& element, Names& names) {
  const auto add = [&](const std::string& name, const std::string& value) {
    if (value.find('$') == std::string::npos || !is_secret_name(name)) return;
    for (std::string& variable : variable_names(value)) names.insert(std::move(variable));
  };
  add(element.name, element.text);
  for (const auto& [name, value] : element.attributes) add(name, value);
  for (const XmlElement& child : element.children) add_secret_variables(child, names);
}

// Tells which values of one document are secret.
class Sealer {
 public:
  Sealer(const XmlElement& root, const Secrets& secrets) : secrets_(secrets) { add_secret_variables(root, variables_); }

  bool names_secret(const std::string& name) const { return is_secret_name(name) || variables_.contains(name); }

  Json json(const XmlElement& element, bool is_secret_value) const {
    // Parameters, variables, headers and driver options are pairs of a name and a value.
    const std::string* name_attribute = element.attribute("name");
    if (name_attribute == nullptr) name_attribute = element.attribute("property");
    const bool is_named_secret = name_attribute != nullptr && names_secret(*name_attribute);
    const bool is_secret_pair = is_named_secret || std::ranges::any_of(element.children, [&](const XmlElement& child) {
                                  return child.name.find("name") != std::string::npos || child.name == "code"
                                             ? names_secret(child.text)
                                             : false;
                                });
    const auto is_value = [&](std::string_view name) {
      return is_secret_pair && (name.ends_with("value") || name == "attribute");
    };
    Json json = Json::object();
    json["name"] = element.name;
    if (!element.text.empty()) {
      json["text"] = secrets_.seal(element.text, is_secret_value || is_named_secret || is_secret_name(element.name));
    }
    for (const auto& [name, value] : element.attributes) {
      json["attributes"][name] = secrets_.seal(value, is_secret_name(name) || is_value(name));
    }
    for (const XmlElement& child : element.children)
      json["children"].push_back(this->json(child, is_value(child.name)));
    return json;
  }

 private:
  const Secrets& secrets_;
  Names variables_;
};

}  // namespace

Json element_json(const XmlElement& element, const Secrets& secrets) {
  return Sealer(element, secrets).json(element, false);
}

XmlElement element_from_json(const Json& json, const Secrets& secrets) {
  XmlElement element{json.at("name"), secrets.unseal(text_member(json, "text"))};
  if (const auto attributes = json.find("attributes"); attributes != json.end()) {
    for (const auto& [name, value] : attributes->items()) element.attributes.emplace_back(name, secrets.unseal(value));
  }
  if (const auto children = json.find("children"); children != json.end()) {
    for (const Json& child : *children) element.children.push_back(element_from_json(child, secrets));
  }
  return element;
}

Json sealed_parameters(const Json& parameters, const XmlElement& root, const Secrets& secrets) {
  Json sealed = Json::object();
  if (parameters.empty()) return sealed;
  const Sealer sealer(root, secrets);
  for (const auto& [name, value] : parameters.items()) {
    if (value.is_structured() || value.is_null())
      throw invalid("the parameter {} needs a text as its value", shown(name));
    sealed[name] =
        secrets.seal(value.is_string() ? value.get<std::string>() : json_text(value), sealer.names_secret(name));
  }
  return sealed;
}

}  // namespace samovar::server
