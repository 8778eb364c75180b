#pragma once

#include "document/xml.hpp"
#include "engine/plan.hpp"

namespace samovar::kettle {

// How a partitioned step's rows are shared among its copies, of which there is one for each partition.
struct Partitioning {
  std::vector<std::string> ids;
  std::string schema;
  std::string field;  // Empty: every copy gets every row.

  bool operator==(const Partitioning&) const = default;
};

// Empty for a step that is not partitioned.
std::optional<Partitioning> partitioning_of(const XmlElement& step, const XmlElement& transformation);

// The rows for each partition, which are those that Kettle gives it.
std::vector<Stream> partition(Builder& builder, const Stream& rows, const Partitioning& partitioning);

}  // namespace samovar::kettle
