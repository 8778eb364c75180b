#include <sstream>

#include "base/strings.hpp"
#include "clover/aggregation.hpp"
#include "clover/conformity.hpp"
#include "clover/joining.hpp"
#include "clover/keys.hpp"
#include "clover/transform.hpp"
#include "clover/values.hpp"
#include "data/java_double.hpp"
#include "expr/functions/arithmetic.hpp"
#include "expr/functions/compare.hpp"
#include "expr/functions/logic.hpp"
#include "operators/project.hpp"
#include "operators/route.hpp"

namespace samovar::clover {
namespace {

struct SuspiciousOptions : TransformOptions {
  static void describe(OptionSet<SuspiciousOptions>& set) {
    describe_as(set, {"transformForSuspicious", "transformURLForSuspicious", "transformClassForSuspicious", "charset"});
    describe_errors(set);
  }
};

struct Options {
  InputField matching_key, slave_matching_key, key, slave_key;
  std::string least = "0.75", locale;
  bool is_case_sensitive = true;
  TransformOptions conforming;
  SuspiciousOptions suspicious;

  static void describe(OptionSet<Options>& set) {
    set.add("matchingKey", &Options::matching_key)
        .required()
        .doc("Only records that are equal in these fields are compared.");
    set.add("slaveMatchingOverride", &Options::slave_matching_key)
        .doc("The fields of port 1, if they have other names.");
    set.add("joinKey", &Options::key)
        .required()
        .doc(
            "The fields to compare, each as $a=$b(3 0.5 true false false false) or without names and brackets: the "
            "most edits, the weight, and whether any difference, one but for case, one in the locale and one in "
            "English count.");
    set.add("slaveOverrideKey", &Options::slave_key).doc("The fields of port 1 for those, if they have other names.");
    set.add("conformity", &Options::least)
        .doc(
            "The least likeness, from 0 to 1, for output port 0. Fields named _total_conformity_ and "
            "_NAME_conformity_ get it.");
    set.add("locale", &Options::locale).doc("Compares the matching key by the rules of this language.");
    set.add("caseSensitive", &Options::is_case_sensitive).doc("Whether those rules tell capitals apart.");
    set.add("conforming", &Options::conforming).tag(".").doc("What makes the record for output port 0.");
    set.add("suspicious", &Options::suspicious).tag(".").doc("What makes the record for output port 1.");
  }
};

struct Likeness {
  std::string name;
  Expr value;
  double weight = 0;
};

Likeness likeness_of(std::string part, std::optional<KeyField> slave_field, const NodeContext& node,
                     const Schema& pairs) {
  const std::string complaint = shown(part) + " is not a field, a number of edits, a weight and four flags";
  const bool names_both = part.find('=') != std::string::npos;
  std::ranges::replace_if(part, [](char c) { return c == '=' || c == '(' || c == ')'; }, ' ');
  std::istringstream words(part);
  std::string master_name, slave_name, flag;
  Tolerance tolerance;
  double weight = 0;
  words >> master_name;
  if (names_both) words >> slave_name;
  words >> tolerance.letters >> weight;
  for (size_t level = tolerance.levels.size(); level-- > 0 && words >> flag;) tolerance.levels.at(level) = is_yes(flag);
  if (!words || tolerance.letters < 0 || tolerance.levels == std::array<bool, 4>{}) throw invalid("{}", complaint);

  const Metadata &master = node.input().metadata, &slave = node.input(1).metadata;
  const ColumnIndex left = key_field(master, master_name).column;
  if (names_both || !slave_field) slave_field = key_field(slave, names_both ? slave_name : master_name);
  tolerance.locale = master.fields[left].locale.substr(0, 2);
  const Expr own = format_value(column_at(pairs, left), master.fields[left], node.settings());
  const Expr other = format_value(column_at(pairs, master.fields.size() + slave_field->column),
                                  slave.fields[slave_field->column], node.settings());
  return {master.fields[left].name, conformity(own, other, tolerance), weight};
}

// That of each compared field, and then the total.
std::vector<Likeness> likenesses(const Options& options, const NodeContext& node, const Schema& pairs) {
  const KeyFields slave_fields = key_fields(node.input(1).metadata, options.slave_key);
  std::vector<Likeness> all;
  double weights = 0;
  for (const std::string& part : key_parts(options.key.text)) {
    const auto slave_field = all.size() < slave_fields.size() ? std::optional(slave_fields[all.size()]) : std::nullopt;
    weights += all.emplace_back(likeness_of(part, slave_field, node, pairs)).weight;
  }
  if (weights <= 0) throw invalid("its weights must add up to more than 0");
  Expr total = fn::number(0);
  for (const Likeness& one : all) total = fn::add(total, fn::multiply(one.value, fn::number(one.weight / weights)));
  all.push_back({"total", total});
  return all;
}

// The last fields of `rows` are the likenesses.
void emit_pairs(NodeContext& node, size_t port, const TransformOptions& transform, const Stream& rows,
                const std::vector<Likeness>& all) {
  if (!node.outputs().contains(port)) return;
  TransformPorts ports{input_records(node), {port}, false};
  Fields fields = node.fields(rows);
  for (size_t target = 0; const FieldMetadata& field : node.output(port).fields) {
    for (size_t i = 0; i < all.size() && is_numeric(field.field().type); ++i) {
      if (field.name != "_" + all[i].name + "_conformity_") continue;
      const Expr value = column_at(rows.schema, rows.schema.size() - all.size() + i);
      ports.copied.push_back({fields.append(field.field(), assigned(value, field, node.settings())), target});
    }
    ++target;
  }
  emit_transformed(node, transform, project(node, rows, fields), ports);
}

void bind(const Options& options, NodeContext& node) {
  const std::optional<double> least = parse_java_double(options.least);
  if (!least) throw invalid("{} is not a number", shown(options.least)).at({.option = "conformity"});
  const KeyPair keys = paired_keys(node, options.matching_key, options.slave_matching_key).front();
  Sides sides = sides_in_order(node, keys, 1, options.locale, options.is_case_sensitive ? 2 : 1);
  keep_nulls_apart(sides);
  const Intersection matched = intersect(node, sides);
  if (node.outputs().contains(2)) node.emit(2, matched.master_only);
  if (node.outputs().contains(3)) node.emit(3, matched.slave_only);

  const auto all = at_place(options.key.place, [&] { return likenesses(options, node, matched.pairs.schema); });
  Fields fields = node.fields(matched.pairs);
  for (const Likeness& one : all) fields.append({"conformity", Type::Number}, one.value);
  const Stream rows = project(node, matched.pairs, fields);
  const Expr conforms =
      fn::compare(fn::Relation::GreaterOrEqual, column_at(rows.schema, fields.size() - 1), fn::number(*least));
  const Routes routes = route(node, rows, {conforms, fn::is_false(conforms)});
  emit_pairs(node, 0, options.conforming, routes.branches[0], all);
  emit_pairs(node, 1, options.suspicious, routes.branches[1], all);
}

const Component registration =
    define_component("APROX_MERGE_JOIN", bind)
        .ports(2, 4)
        .keeps_metadata(0, 2)
        .keeps_metadata(1, 3)
        .doc("Sends pairs that are alike to port 0, other pairs to 1, and records without a partner to 2 and 3.");

}  // namespace
}  // namespace samovar::clover
