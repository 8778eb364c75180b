#pragma once

#include "clover/component.hpp"

namespace samovar::clover {

// The record of a <Metadata> that has a `connection` and an `sqlQuery`. Throws FieldsUnknown unless binding may
// connect.
Metadata metadata_of_query(NodeContext& node, const XmlElement& element);

}  // namespace samovar::clover
