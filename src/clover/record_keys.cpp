#include "clover/record_keys.hpp"

#include "base/strings.hpp"
#include "clover/keys.hpp"
#include "expr/functions/logic.hpp"
#include "operators/project.hpp"
#include "operators/route.hpp"
#include "operators/sequential.hpp"

namespace samovar::clover {

KeyField key_field(const Metadata& metadata, std::string_view text) {
  const size_t bracket = std::min(text.find('('), text.size());
  std::string_view name = trimmed(text.substr(0, bracket));
  name.remove_prefix(name.find_last_of("$.") + 1);
  const std::string direction = fold_case(trimmed(text.substr(std::min(bracket + 1, text.size()))));
  return {metadata.require(name), direction.empty() ? '\0' : direction.front()};
}

KeyFields key_fields(const Metadata& metadata, const InputField& list) {
  KeyFields fields;
  for (const std::string& part : key_parts(list.text)) {
    fields.push_back(at_place(list.place, [&] { return key_field(metadata, part); }));
  }
  return fields;
}

Key key_on(const Records& records, const KeyFields& fields, const std::string& locale, int strength) {
  Key key;
  for (const auto& [column, direction] : fields) {
    key.push_back(
        {column_at(records.stream.schema, column), ordering_of(records.metadata.fields[column], locale, strength)});
    key.back().ordering.descending = direction == 'd';
  }
  return key;
}

Expr has_null(const Key& key) {
  Expr any;
  for (const KeyPart& part : key) any = any ? fn::either(any, fn::is_null(part.value)) : fn::is_null(part.value);
  return any ? any : fn::boolean(false);
}

Side with_distinct_nulls(NodeContext& node, const Stream& records, Key key) {
  Stream numbered = number_rows(node, records, {"arrival", Type::Integer});
  numbered.order = records.order;
  key.push_back({fn::null_if(fn::is_false(has_null(key)), column_at(numbered.schema, records.schema.size()))});
  return {std::move(numbered), std::move(key)};
}

Stream first_fields(NodeContext& node, const Stream& rows, size_t count) {
  if (count == rows.schema.size()) return rows;
  Fields fields = node.fields(rows);
  fields.keep_first(count);
  return project(node, rows, fields);
}

void emit_either(NodeContext& node, const Stream& rows, const Expr& condition) {
  const Routes routes = route(node, rows, {condition, fn::is_false(condition)});
  for (const auto& [port, metadata] : node.outputs()) {
    node.emit(port, first_fields(node, routes.branches.at(port), node.input().metadata.fields.size()));
  }
}

}  // namespace samovar::clover
