#include "clover/table_writing.hpp"

#include "clover/keys.hpp"
#include "connect/database/sql_text.hpp"

namespace samovar::clover {

std::vector<std::string> ColumnOptions::field_names(const Metadata& metadata) const {
  std::vector<std::string> names = map.empty() ? key_parts(fields) : std::vector<std::string>();
  for (const auto& [field, column] : mapped_names(map)) names.push_back(field);
  return names.empty() ? metadata.schema().names() : names;
}

std::vector<db::Assignment> ColumnOptions::assignments(const NodeContext& node, Values& values) const {
  const Records& input = node.input();
  const std::vector<std::string> sources = field_names(input.metadata);
  std::vector<std::string> targets = map.empty() ? key_parts(columns) : std::vector<std::string>();
  for (const auto& [field, column] : mapped_names(map)) targets.push_back(column);
  for (size_t i = 0; map.empty() && columns.empty() && i < sources.size(); ++i) {
    const FieldMetadata& field = input.metadata.fields[input.metadata.require(sources[i])];
    targets.push_back(field.label.empty() ? field.name : field.label);
  }
  if (sources.size() < targets.size()) throw invalid("it has {} fields for {} columns", sources.size(), targets.size());
  const Fields all = node.fields(input.stream);
  std::vector<db::Assignment> list;
  list.reserve(targets.size());
  for (size_t i = 0; i < targets.size(); ++i)
    list.push_back({targets[i], values.add(all[input.metadata.require(sources[i])])});
  return list;
}

db::TableName table_name(const std::string& text, db::Product product) {
  const std::vector<db::Token> tokens = tokenize(text, product);
  if (tokens.size() == 3 && tokens[1].text == ".") return {std::string(tokens[0].text), std::string(tokens[2].text)};
  if (text.empty()) throw invalid("it names no table");
  return {"", text};
}

}  // namespace samovar::clover
