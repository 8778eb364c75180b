#pragma once

#include <string>
#include <string_view>

namespace samovar {

// Appends an EDIFACT message as XML: an element for each segment, with <element>s of <value>s inside. A UNA segment may
// name other separators. Throws for a malformed message.
void edifact_to_xml(std::string& out, std::string_view message);

}  // namespace samovar
