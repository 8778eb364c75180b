#include "clover/joining.hpp"

#include "base/strings.hpp"
#include "clover/keys.hpp"
#include "expr/convert.hpp"
#include "expr/functions/logic.hpp"
#include "operators/project.hpp"
#include "operators/route.hpp"

namespace samovar::clover {
namespace {

using Names = std::vector<std::string>;
struct NamePair {
  Names master, slave;
};

// The port that a name such as "$2.id" or "$customers.id" is for.
size_t port_of(const NodeContext& node, std::string_view name, size_t otherwise) {
  const size_t dot = name.find('.'), start = name.starts_with('$') ? 1 : 0;
  if (dot == std::string_view::npos) return otherwise;
  const std::string_view record = name.substr(start, dot - start);
  if (const std::optional<int64_t> number = parse_integer(record)) return *number;
  if (node.inputs().contains(otherwise) && node.input(otherwise).metadata.name == record) return otherwise;
  for (const auto& [port, records] : node.inputs()) {
    if (records.metadata.name == record) return port;
  }
  throw invalid("no input port has a record named {}", shown(record));
}

NamePair parse_pairs(std::string_view list, const Names& first_master) {
  NamePair names;
  for (const std::string& pair : key_parts(list)) {
    const size_t sign = std::min(pair.find('='), pair.size()), place = names.master.size();
    const std::string left(trimmed(pair.substr(0, sign))), right(trimmed(pair.substr(std::min(sign + 1, pair.size()))));
    names.master.push_back(left.empty() && place < first_master.size() ? first_master[place] : left);
    names.slave.push_back(right.empty() ? left : right);
  }
  return names;
}

KeyFields resolve(const Metadata& metadata, const Names& names) {
  KeyFields fields;
  for (const std::string& name : names) fields.push_back(key_field(metadata, name));
  return fields;
}

// `by_port` has no entry for a slave that takes `usual`.
std::vector<KeyPair> resolve(const NodeContext& node, const std::map<size_t, NamePair>& by_port, const NamePair& usual,
                             const InputField& slave_key) {
  std::vector<KeyPair> keys;
  for (size_t port = 1; port < std::max<size_t>(node.inputs().size(), 2); ++port) {
    const NamePair& names = by_port.contains(port) ? by_port.at(port) : usual;
    const Metadata& slave = node.input(port).metadata;
    keys.push_back({resolve(node.input().metadata, names.master),
                    slave_key.empty() ? resolve(slave, names.slave) : key_fields(slave, slave_key)});
    if (names.master.empty() || names.master.size() != keys.back().slave.size()) {
      throw invalid("the key has {} fields for port 0 and {} for port {}", names.master.size(),
                    keys.back().slave.size(), port);
    }
  }
  return keys;
}

Stream with_presence_mark(NodeContext& node, const Stream& rows) {
  Fields fields = node.fields(rows);
  fields.append({"is_present", Type::Boolean}, fn::boolean(true));
  return project(node, rows, fields);
}

}  // namespace

std::vector<KeyPair> paired_keys(const NodeContext& node, const InputField& key, const InputField& slave_key) {
  return at_place(key.place, [&] {
    const std::vector<std::string> lists = split(key.text, "#");
    const NamePair first = parse_pairs(lists.front(), {});
    std::map<size_t, NamePair> by_port;
    for (size_t i = 0; i < lists.size(); ++i) {
      const NamePair names = parse_pairs(lists[i], first.master);
      if (names.slave.empty()) {
        by_port.emplace(i + 1, first);
        continue;
      }
      by_port[names.slave == names.master ? i + 1 : port_of(node, names.slave.front(), i + 1)] = names;
    }
    return resolve(node, by_port, {first.master, first.master}, slave_key);
  });
}

std::vector<KeyPair> listed_keys(const NodeContext& node, const InputField& key, const InputField& slave_key) {
  if (key.text.find('=') != std::string::npos) return paired_keys(node, key, slave_key);
  return at_place(key.place, [&] {
    const std::vector<std::string> lists = split(key.text, "#");
    std::map<size_t, NamePair> by_port;
    for (size_t i = 0; i < lists.size(); ++i) {
      const Names names = key_parts(lists[i]);
      if (!names.empty()) by_port[port_of(node, names.front(), i)].slave = names;
    }
    const Names master = by_port[0].slave;
    for (auto& [port, names] : by_port) names.master = master;
    return resolve(node, by_port, {master, master}, slave_key);
  });
}

void match_keys(const NodeContext& node, Key& master, Key& slave) {
  for (size_t i = 0; i < master.size(); ++i) {
    Expr &left = master[i].value, &right = slave[i].value;
    slave[i].ordering = master[i].ordering;
    if (left->type == right->type) continue;
    if (!is_numeric(left->type) || !is_numeric(right->type)) {
      throw invalid("the {} {} cannot be compared with the {} {}", type_name(left->type), shown(describe(left)),
                    type_name(right->type), shown(describe(right)));
    }
    const Type common = left->type == Type::Number || right->type == Type::Number ? Type::Number : Type::Decimal;
    for (Expr* value : {&left, &right}) *value = convert(*value, common, {}, node.settings());
  }
}

Sides sides_in_order(const NodeContext& node, const KeyPair& keys, size_t port, const std::string& locale,
                     int strength) {
  Sides sides{{node.input().stream, key_on(node.input(), keys.master, locale, strength)},
              {node.input(port).stream, key_on(node.input(port), keys.slave)}};
  match_keys(node, sides.master.key, sides.slave.key);
  return sides;
}

Sides sides_by_value(const NodeContext& node, const KeyPair& keys, size_t port) {
  Sides sides{{node.input().stream, key_on(node.input(), keys.master)},
              {node.input(port).stream, key_on(node.input(port), keys.slave)}};
  for (KeyPart& part : sides.master.key) part.ordering = {};
  match_keys(node, sides.master.key, sides.slave.key);
  return sides;
}

Side without_null_keys(NodeContext& node, Side side) {
  side.stream = filter(node, side.stream, fn::is_false(has_null(side.key)));
  return side;
}

void keep_nulls_apart(Sides& sides) {
  sides.master.key.push_back({fn::boolean(false)});
  sides.slave.key.push_back({has_null(sides.slave.key)});
}

Intersection intersect(NodeContext& node, Sides sides) {
  for (Side* side : {&sides.master, &sides.slave}) {
    side->stream = with_presence_mark(node, side->stream);
    side->keeps_unmatched = true;
  }
  const Stream rows = merge_join(node, sides.master, sides.slave);
  const ColumnIndex slave_start = sides.master.stream.schema.size();
  const Expr has_master = column_at(rows.schema, slave_start - 1),
             has_slave = column_at(rows.schema, rows.schema.size() - 1);
  const Routes routes =
      route(node, rows, {fn::is_false(has_slave), fn::is_false(has_master), fn::both(has_master, has_slave)});
  Fields slave = node.fields(rows);
  slave.keep_first(0);
  for (const FieldMetadata& field : node.input(1).metadata.fields) {
    slave.append(field.field(), column_at(rows.schema, slave_start + slave.size()));
  }
  return {first_fields(node, routes.branches[0], node.input().metadata.fields.size()),
          project(node, routes.branches[1], slave), side_by_side(node, routes.branches[2], {0, slave_start})};
}

Stream side_by_side(NodeContext& node, const Stream& rows, const std::vector<std::optional<ColumnIndex>>& offsets) {
  Fields fields = node.fields(rows);
  fields.keep_first(0);
  for (size_t port = 0; port < offsets.size(); ++port) {
    const Schema& record = node.input(port).stream.schema;
    const std::optional<ColumnIndex> offset = offsets[port];
    for (ColumnIndex i = 0; i < record.size(); ++i) {
      fields.append(record[i], offset ? column_at(rows.schema, *offset + i) : null_of(record[i].type));
    }
  }
  return project(node, rows, fields);
}

std::vector<const Metadata*> input_records(const NodeContext& node) {
  std::vector<const Metadata*> records;
  for (const auto& [port, input] : node.inputs()) records.push_back(&input.metadata);
  return records;
}

void JoinOptions::describe(OptionSet<JoinOptions>& set) {
  using enum JoinType;
  set.add("joinKey", &JoinOptions::key)
      .required()
      .doc("The fields that must be equal, with # between the ports' lists.");
  set.add("slaveOverrideKey", &JoinOptions::slave_key).doc("The slaves' fields, if they have other names.");
  set.add("joinType", &JoinOptions::named_type, {{"inner", Inner}, {"leftOuter", LeftOuter}, {"fullOuter", FullOuter}})
      .doc("Whether records without a partner are kept: none, the master's or all. A null key has no partner.");
  set.add("leftOuterJoin", &JoinOptions::is_left_outer).doc("The old spelling of leftOuter.");
  set.add("fullOuterJoin", &JoinOptions::is_full_outer).doc("The old spelling of fullOuter.");
}

JoinType JoinOptions::type() const {
  if (named_type != JoinType::Unset) return named_type;
  if (is_full_outer) return JoinType::FullOuter;
  return is_left_outer ? JoinType::LeftOuter : JoinType::Inner;
}

}  // namespace samovar::clover
