#include "clover/values.hpp"
#include "clover/writing.hpp"

namespace samovar::clover {
namespace {

void bind(const WriterOptions& options, NodeContext& node) {
  const auto& [stream, metadata] = node.input();
  TextOutput output;
  for (const FieldMetadata& field : metadata.fields) {
    if (field.delimiters.empty())
      throw invalid("the field {} of the record {} has no delimiter", shown(field.name), shown(metadata.name));
    output.values.push_back(format_value(column_at(stream.schema, output.values.size()), field, node.settings()));
    output.names.push_back(field.name);
    output.spelling.fields.push_back({field.delimiters.front()});
    if (options.header)
      output.header += (node.version() == Version::V23 ? field.name : field.label) + field.delimiters.front();
  }
  write_records(node, options, std::move(output));
}

const Component registration = define_component("DELIMITED_DATA_WRITER", bind)
                                   .ports(1, 0)
                                   .doc("Writes each field followed by its delimiter, without quotes.");

}  // namespace
}  // namespace samovar::clover
