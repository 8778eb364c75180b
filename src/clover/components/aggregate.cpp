#include "base/strings.hpp"
#include "clover/aggregation.hpp"
#include "clover/keys.hpp"
#include "clover/record_keys.hpp"
#include "clover/values.hpp"
#include "expr/convert.hpp"
#include "expr/functions/logic.hpp"
#include "expr/lift.hpp"
#include "operators/order_check.hpp"
#include "operators/project.hpp"
#include "operators/sort.hpp"

namespace samovar::clover {
namespace {

struct Options {
  InputField key, mapping, functions;
  bool is_sorted = true, nulls_are_equal = false;
  std::string charset = "ISO-8859-1";

  static void describe(OptionSet<Options>& set) {
    set.add("aggregateKey", &Options::key).doc("The fields that form a group. Unset: all records are one.");
    set.add("mapping", &Options::mapping)
        .doc(
            "Such as $region:=$region;$total:=sum($amount);$label:=\"all\". The functions are count, countnonnull, "
            "countunique, sum, avg, stddev, min, max, median, modus, first, last, firstnonnull, lastnonnull, crc32, "
            "md5, md5sum, sha1sum, sha256sum and sha512sum.");
    set.add("aggregateFunctions", &Options::functions)
        .doc("The older form, such as count();sum(amount), for the output fields after those of the key.");
    set.add("sorted", &Options::is_sorted).doc("A group's records are adjacent. Otherwise they may be anywhere.");
    set.add("equalNULL", &Options::nulls_are_equal).doc("Otherwise each record with a null in its key is a group.");
    set.add("charset", &Options::charset).doc("Encoding of the text that crc32 and md5 digest.");
  }
};

// For each output field, the text of its value, or "".
std::vector<std::string> assignments(const Options& options, const NodeContext& node, const KeyFields& key) {
  const Metadata& output = node.output();
  std::vector<std::string> sources;
  if (options.mapping.empty()) {
    if (options.functions.empty()) throw invalid("it has no mapping");
    for (const KeyField& field : key) sources.push_back("$" + node.input().metadata.fields[field.column].name);
    for (const std::string& call : key_parts(options.functions.text)) sources.push_back(call);
    if (sources.size() > output.fields.size()) throw invalid("the record {} has too few fields", shown(output.name));
  }
  sources.resize(output.fields.size());
  std::string item;
  for (const std::string& piece : split(options.mapping.text, ";")) {
    item += piece;
    if (std::ranges::count(replace_all(item, "\\\"", ""), '"') % 2 == 1) {
      item += ';';
      continue;
    }
    if (const size_t sign = item.find(":="); sign != std::string::npos) {
      std::string& source = sources[key_field(output, item.substr(0, sign)).column];
      if (!source.empty()) throw invalid("{} is assigned twice", shown(trimmed(item.substr(0, sign))));
      source = trimmed(item.substr(sign + 2));
    } else if (!trimmed(item).empty()) {
      throw invalid("{} is not such as $total:=sum($amount)", shown(item));
    }
    item.clear();
  }
  if (!item.empty()) throw invalid("the quotes in {} are not closed", shown(item));
  return sources;
}

Expr constant_in(const std::string& text, const FieldMetadata& target, const ValueSettings& settings) {
  const Type type = target.field().type;
  if (text.empty()) return target.nullable ? null_of(type) : default_value(target, settings);
  const bool is_quoted = text.size() > 1 && text.front() == '"' && text.back() == '"';
  const Expr bare = constant_text_of(is_quoted ? replace_all(text.substr(1, text.size() - 2), "\\\"", "\"") : text);
  const std::string date_mask = text.find(':') == std::string::npos ? "yyyy-MM-dd" : "yyyy-MM-dd HH:mm:ss";
  const Expr value = type == Type::Date ? convert(bare, type, {.mask = date_mask}, settings)
                                        : convert(bare, is_numeric(type) ? Type::Decimal : type, {}, {});
  return constant(evaluate_constant(for_field(target.name, value)));
}

BoundFunction bind_source(const std::string& text, const FieldMetadata& target, const Options& options,
                          NodeContext& node, const KeyFields& key, Stream& rows) {
  const auto& [stream, metadata] = node.input();
  FunctionCall call{"first", nullptr, nullptr, target, options.charset, options.is_sorted ? &rows : nullptr};
  std::string argument = text;
  if (const size_t bracket = text.find('('); text.ends_with(')') && bracket != std::string::npos) {
    call.name = fold_case(trimmed(text.substr(0, bracket)));
    argument = trimmed(text.substr(bracket + 1, text.size() - bracket - 2));
  } else if (!text.starts_with('$')) {
    return {{},
            [value = constant_in(text, target, node.settings())](std::span<const Expr> /*results*/) { return value; }};
  } else if (std::ranges::count(key, key_field(metadata, text).column, &KeyField::column) == 0) {
    throw invalid("{} is not in the key, so it needs a function such as first({})", shown(text), text);
  }
  if (!argument.empty()) {
    const ColumnIndex column = key_field(metadata, argument).column;
    call.subject = column_at(stream.schema, column);
    call.source = &metadata.fields[column];
  }
  return bind_function(call, node);
}

Side groups_of(const Options& options, NodeContext& node, const KeyFields& fields) {
  Side side{node.input().stream, key_on(node.input(), fields)};
  if (fields.empty()) return side;
  if (options.is_sorted && node.version() == Version::V4 && side.stream.order != order_of(side.key)) {
    side.stream = require_order(node, side.stream, {{side.key, OrderedPart::Direction::Consistent}});
  }
  const auto is_nullable = [&](const KeyField& field) { return node.input().metadata.fields[field.column].nullable; };
  if (options.nulls_are_equal || std::ranges::none_of(fields, is_nullable)) return side;
  side = with_distinct_nulls(node, side.stream, side.key);
  const FieldMetadata& first = node.input().metadata.fields[fields[0].column];
  if (options.is_sorted || fields.size() > 1 || first.type != FieldType::Integer ||
      first.container != Container::Single)
    return side;
  // One number is the quickest key, and an integer field leaves room below its values for one from each null.
  const Expr own = lift(
      "below_integers", Purity::Total, [](int64_t arrival) { return INT64_MIN + arrival; },
      column_at(side.stream.schema, side.stream.schema.size() - 1));
  const Expr key = side.key[0].value;
  return {side.stream, {{fn::if_null(key, own), side.key[0].ordering}}};
}

void bind(const Options& options, NodeContext& node) {
  const KeyFields key = key_fields(node.input().metadata, options.key);
  const std::vector<FieldMetadata>& targets = node.output().fields;
  Side groups = groups_of(options, node, key);
  const Place& place = (options.mapping.empty() ? options.functions : options.mapping).place;
  Grouping grouping{groups.key};
  std::vector<BoundFunction> functions;
  at_place(place, [&] {
    for (const std::string& source : assignments(options, node, key)) {
      const FieldMetadata& target = targets[functions.size()];
      for (Aggregate aggregate :
           functions.emplace_back(bind_source(source, target, options, node, key, groups.stream)).aggregates) {
        aggregate.field.name = target.name;
        grouping.aggregates.push_back(std::move(aggregate));
      }
    }
  });
  const Stream rows = (options.is_sorted || key.empty() ? group_adjacent : group_all)(node, groups.stream, grouping);

  Fields fields = node.fields(rows);
  const std::vector<Expr> all = fields.stored();
  fields.keep_first(0);
  for (std::span<const Expr> results = all; const auto& [aggregates, value] : functions) {
    const FieldMetadata& target = targets[fields.size()];
    const Expr result = value(results);
    fields.append(target.field(), at_place(place, [&] { return assigned(result, target, node.settings()); }));
    results = results.subspan(aggregates.size());
  }
  node.broadcast(project(node, rows, fields));
}

const Component registration =
    define_component("AGGREGATE", bind).ports(1, ComponentType::any_number).doc("Gives one record for each group.");

}  // namespace
}  // namespace samovar::clover
