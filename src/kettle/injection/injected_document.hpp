#pragma once

#include "document/xml.hpp"
#include "kettle/injection/keys.hpp"

namespace samovar::kettle {

struct Injection {
  std::string step;
  InjectionTarget target;
  std::vector<std::string> values;  // One for each row. An empty one leaves the template's.
  bool is_constant = false;         // Its one value goes into every item that the rows leave.
};

// A copy of the template with the values in its steps. Lines, and `source`, are still the template's.
XmlDocument injected_document(const XmlDocument& pattern, std::vector<Injection> injections);

// The file for such a document, under a new name.
std::string injected_file(XmlDocument document, const std::string& name);

}  // namespace samovar::kettle
