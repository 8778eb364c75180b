#include "kettle/partitioning.hpp"

#include "base/strings.hpp"
#include "expr/fields.hpp"
#include "expr/functions/arithmetic.hpp"
#include "expr/functions/compare.hpp"
#include "expr/functions/logic.hpp"
#include "expr/functions/utf16.hpp"
#include "expr/lift.hpp"
#include "operators/route.hpp"

namespace samovar::kettle {
namespace {

int64_t folded(uint64_t bits) { return static_cast<int32_t>(bits ^ (bits >> 32)); }

// An Integer itself, and otherwise Java's hashCode.
Expr number_of(const Operand& operand, const ValueSettings& settings) {
  const auto or_if_null = [&](int64_t number, const Expr& hash) {
    return choose(fn::is_null(operand.value, settings.empty_is_null), fn::integer(number), hash);
  };
  const auto hashed = [&](auto function) { return lift("hash", Purity::Total, function, operand.value); };
  switch (operand.field.type) {
    case Type::Integer:
      return or_if_null(16, operand.value);
    case Type::String:
      return or_if_null(8, hashed([](std::string_view text) -> int64_t { return fn::hash_code(text); }));
    case Type::Number:
      return or_if_null(4, hashed([](double number) { return folded(std::bit_cast<uint64_t>(number)); }));
    case Type::Date:
      return or_if_null(2, hashed([](Date date) { return folded(date.millis); }));
    case Type::Timestamp:
      return or_if_null(128, hashed([](Timestamp time) { return folded(to_date(time).millis); }));
    case Type::Boolean:
      return or_if_null(1, choose(operand.value, fn::integer(1231), fn::integer(1237)));
    default:
      throw unsupported("partitioning by the {} field {} is not supported", type_name(operand.field.type),
                        shown(operand.field.name));
  }
}

}  // namespace

std::optional<Partitioning> partitioning_of(const XmlElement& step, const XmlElement& transformation) {
  const std::string& method = step.text_at("partitioning/method");
  if (method.empty() || equals_ignoring_case(method, "none")) return std::nullopt;
  Partitioning partitioning{.schema = step.text_at("partitioning/schema_name")};
  if (equals_ignoring_case(method, "ModPartitioner") || equals_ignoring_case(method, "Mod")) {
    partitioning.field = step.text_at("partitioning/field_name");
    if (partitioning.field.empty()) throw invalid("its partitioning names no field");
  } else if (!equals_ignoring_case(method, "Mirror")) {
    throw unsupported("the partitioning method {} is not supported", shown(method));
  }
  for (const XmlElement* schema : transformation.all("info/partitionschemas/partitionschema")) {
    if (!equals_ignoring_case(schema->text_at("name"), partitioning.schema)) continue;
    if (is_yes(schema->text_at("dynamic")))
      throw unsupported("partitions that follow a cluster's size are not supported");
    for (const XmlElement* id : schema->all("partition/id")) partitioning.ids.push_back(id->text);
  }
  if (partitioning.ids.empty())
    throw invalid("the document has no partitions in a schema {}", shown(partitioning.schema));
  return partitioning;
}

std::vector<Stream> partition(Builder& builder, const Stream& rows, const Partitioning& partitioning) {
  const int64_t count = std::ssize(partitioning.ids);
  if (partitioning.field.empty() || rows.has_no_rows) return std::vector(count, rows);
  const Operand key = Fields(rows.schema, builder.settings())[rows.schema.require(partitioning.field)];
  const Expr number = fn::absolute(fn::remainder(number_of(key, builder.settings()), fn::integer(count)));
  std::vector<Expr> conditions;
  for (int64_t i = 0; i < count; ++i) conditions.push_back(fn::compare(fn::Relation::Equal, number, fn::integer(i)));
  return route(builder, rows, std::move(conditions)).branches;
}

}  // namespace samovar::kettle
