#include "clover/field_mapping.hpp"

#include "base/strings.hpp"
#include "clover/ctl/records.hpp"
#include "clover/script_host.hpp"
#include "clover/values.hpp"
#include "expr/convert.hpp"
#include "expr/functions/apply.hpp"
#include "expr/functions/arithmetic.hpp"
#include "expr/functions/logic.hpp"
#include "expr/java/parser.hpp"
#include "operators/project.hpp"

namespace samovar::clover {
namespace {

// Appends a column for each sequence. A row takes all its numbers before the next does.
class DrawNumbers final : public Stage {
 public:
  explicit DrawNumbers(std::vector<std::shared_ptr<ScriptSequence>> sequences) : sequences_(std::move(sequences)) {}

  std::string describe() const override { return "draw numbers from sequences"; }

  void run(Ports& ports) override {
    while (std::optional<Parcel> batch = ports.read()) {
      std::vector<ColumnBuilder<int64_t>> columns;
      while (columns.size() < sequences_.size()) columns.emplace_back(batch->rows);
      for (size_t row = 0; row < batch->rows; ++row) {
        for (size_t i = 0; i < columns.size(); ++i) columns[i].set(row, sequences_[i]->next());
      }
      for (ColumnBuilder<int64_t>& column : columns) batch->columns.push_back(column.finish());
      ports.emit(*std::move(batch));
    }
  }

 private:
  std::vector<std::shared_ptr<ScriptSequence>> sequences_;
};

// `${in.0.name}` as its port and its field's position.
std::pair<size_t, size_t> locate(std::string_view reference, const std::vector<const Metadata*>& records) {
  const std::vector<std::string> parts = split(reference.substr(2, reference.size() - 3), ".");
  const int64_t port = parts.size() == 3 ? parse_integer(parts[1]).value_or(-1) : -1;
  if (port < 0 || port >= std::ssize(records) || records[port] == nullptr)
    throw invalid("{} names no port with an edge", reference);
  return {port, records[port]->require(parts[2])};
}

// A null string reads as "". Numbers are not boxed, so a null one makes the result null.
java::Value read_field(const Expr& column, const FieldMetadata& field) {
  if (field.container != Container::Single)
    throw unsupported("the list or map {} is not supported here", shown(field.name));
  if (field.type == FieldType::String) return {java::Class::String, fn::if_null(column, constant_text_of(""))};
  return {field.type == FieldType::Integer ? java::Class::Int : java::boxed(column).type, column};
}

Expr stored(const java::Value& value, const FieldMetadata& field, const ValueSettings& settings) {
  const Type type = field.field().type;
  Expr result = value.type == java::Class::Null ? null_of(type) : value.value;
  if (value.type > java::Class::StringBuilder ||
      (result->type != type && !(is_numeric(result->type) && is_numeric(type)))) {
    throw invalid("a {} cannot be stored in the field {}", java::class_name(value.type), shown(field.name));
  }
  if (result->type == Type::Number && type == Type::Integer) result = fn::round(result, fn::integer(0), Rounding::Down);
  if (type == Type::String && field.version == Version::V23) result = fn::null_if(fn::is_null(result, true), result);
  return for_field(field.name, fit_value(convert(result, type, {}, settings), field, settings));
}

}  // namespace

std::vector<Stream> map_fields(NodeContext& node, std::string_view source, const Stream& rows,
                               const std::vector<const Metadata*>& inputs, const std::vector<const Metadata*>& outputs,
                               std::span<const CopiedField> copied) {
  Schema schema = rows.schema;
  std::vector<std::shared_ptr<ScriptSequence>> sequences;
  const auto find = [&](std::string_view reference) -> std::optional<java::Value> {
    if (reference.starts_with("${in.")) {
      auto [port, column] = locate(reference, inputs);
      const FieldMetadata& field = inputs[port]->fields[column];
      while (port > 0) column += inputs[--port]->fields.size();
      return read_field(column_at(schema, column), field);
    }
    if (!reference.starts_with("${seq.") && !reference.starts_with("${par.")) return std::nullopt;
    const std::string_view name = reference.substr(6, reference.size() - 7);
    if (reference.starts_with("${seq.")) {
      sequences.push_back(script_sequence(node, name));
      return java::Value{java::Class::Int, column_at(schema, schema.append({"number", Type::Integer}))};
    }
    const std::string value = node.graph().parameters.expand(fmt::format("${{{}}}", name));
    require_no_variables(value);
    return java::Value{java::Class::String, constant_text_of(value)};
  };

  std::map<std::pair<size_t, size_t>, Expr> assigned;
  for (SourceText text(source); !text.at_end();) {
    const size_t start = text.position();
    if (text.take(";")) continue;
    if (!text.sees("${out."))
      throw text.located(unsupported("Java other than ${{out.0.field}} = expression; is not supported"), start);
    const auto [port, index] = text.at(start, [&] { return locate(text.advance(text.rest().find('}') + 1), outputs); });
    text.expect("=");
    const java::Value value = java::parse_expression(text, {node.settings(), find, {}});
    text.expect(";");
    assigned[{port, index}] =
        text.at(start, [&, &field = outputs[port]->fields[index]] { return stored(value, field, node.settings()); });
  }

  for (const auto& [column, field] : copied) assigned[{0, field}] = column_at(schema, column);

  const Stream numbered =
      sequences.empty() ? rows : node.add(std::make_unique<DrawNumbers>(std::move(sequences)), {rows}, schema);
  const ctl::Environment environment(ctl::Language::Tl, node.version(), node.settings());
  std::vector<Stream> streams(outputs.size());
  for (size_t port = 0; port < outputs.size(); ++port) {
    if (outputs[port] == nullptr) continue;
    const ctl::Value blank = ctl::blank_record(*outputs[port], environment);
    Fields fields({}, node.settings());
    for (const FieldMetadata& field : outputs[port]->fields) {
      const Expr& value = assigned[{port, fields.size()}];
      fields.append(field.field(), value ? value
                                         : constant(ctl::constant_of(blank.collection->items[fields.size()],
                                                                     ctl::kind_of(field), ctl::item_kind(field))));
    }
    streams[port] = project(node, numbered, fields);
  }
  return streams;
}

}  // namespace samovar::clover
