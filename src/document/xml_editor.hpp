#pragma once

#include "document/xml.hpp"

namespace samovar {

// The bytes of a document that holds `wanted`, in the encoding of `original`. Only what differs is spliced into the
// original's source, so every other byte stays: character references, line ends, comments and indentation.
std::string edited_source(const XmlDocument& original, const XmlElement& wanted);

// The same for a new document, in UTF-8.
std::string new_source(const XmlElement& root);

}  // namespace samovar
