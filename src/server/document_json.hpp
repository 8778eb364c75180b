#pragma once

#include "base/json.hpp"
#include "document/xml.hpp"
#include "server/secrets.hpp"

// A document as the API carries it: each element is {name, text, attributes, children}, with its secrets sealed.
namespace samovar::server {

Json element_json(const XmlElement& element, const Secrets& secrets);
XmlElement element_from_json(const Json& json, const Secrets& secrets);

// Seals those that are secret by their name, or because the document uses them as a password.
Json sealed_parameters(const Json& parameters, const XmlElement& root, const Secrets& secrets);

}  // namespace samovar::server
