#include "clover/query_metadata.hpp"

#include "clover/database.hpp"

namespace samovar::clover {
namespace {

FieldType type_of_column(const Field& column) {
  const int length = column.format.length, scale = column.format.precision;
  switch (column.type) {
    case Type::Integer:
      return FieldType::Long;
    case Type::Number:
    case Type::Decimal:
      return scale >= 0 && length > scale ? FieldType::Decimal : FieldType::Number;
    case Type::Boolean:
      return FieldType::Boolean;
    case Type::Date:
    case Type::Timestamp:
      return FieldType::Date;
    case Type::Binary:
      return FieldType::Byte;
    default:
      return FieldType::String;
  }
}

}  // namespace

Metadata metadata_of_query(NodeContext& node, const XmlElement& element) {
  const Graph& graph = node.graph();
  const DatabaseStep step{link_to(node, graph.attribute(element, "connection"))};
  Metadata metadata{.name = graph.attribute(element, "id"), .record_delimiters = {"\n"}};
  for (const Field& column : fields_of_query(step, {graph.attribute(element, "sqlQuery")})) {
    metadata.fields.push_back({.version = graph.version,
                               .name = column.name,
                               .label = column.name,
                               .type = type_of_column(column),
                               .format = column.type == Type::Date        ? "yyyy-MM-dd"
                                         : column.type == Type::Timestamp ? "yyyy-MM-dd HH:mm:ss"
                                                                          : "",
                               .null_values = {""},
                               .delimiters = {";"},
                               .length = column.format.length,
                               .scale = column.format.precision});
  }
  if (metadata.fields.empty()) throw invalid("the query of the metadata {} gives no columns", shown(metadata.name));
  metadata.fields.back().delimiters = metadata.record_delimiters;
  return metadata;
}

}  // namespace samovar::clover
