#pragma once

#include "clover/trees/mapping_document.hpp"
#include "operators/nest_rows.hpp"

namespace samovar::clover {

// Reads the mapping of EXT_XML_WRITER or JSON_WRITER. The template's inputs are the node's, in the order of their
// ports, and its columns are their fields.
TreeTemplate tree_template(const XmlElement& top, const NodeContext& node);

// The mapping of the older XML_WRITER in the form of those.
XmlElement in_newer_form(const XmlElement& old_mapping, const NodeContext& node);

}  // namespace samovar::clover
