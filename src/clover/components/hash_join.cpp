#include "clover/joining.hpp"
#include "clover/transform.hpp"
#include "expr/functions/logic.hpp"
#include "operators/hops.hpp"
#include "operators/route.hpp"
#include "operators/sequential.hpp"
#include "operators/sort.hpp"
#include "operators/unique.hpp"

namespace samovar::clover {
namespace {

struct Options {
  JoinOptions join;
  bool takes_duplicates = false;
  TransformOptions transform;

  static void describe(OptionSet<Options>& set) {
    set.add("join", &Options::join).tag(".").doc("Which records are joined.");
    set.add("slaveDuplicates", &Options::takes_duplicates)
        .doc("Joins every slave record of a key, not just the first.");
    set.add("mapping", &Options::transform).tag(".").doc("What makes the output record.");
  }
};

Expr last_field(const Stream& rows) { return column_at(rows.schema, rows.schema.size() - 1); }

// The master's fields come first, and its records stay in their order.
Stream join_one(const Options& options, NodeContext& node, Sides sides, std::optional<ColumnIndex>& slave_start) {
  const bool is_inner = options.join.type() == JoinType::Inner;
  sides.slave = without_null_keys(node, sides.slave);
  if (options.takes_duplicates) {
    const Stream numbered = number_rows(node, sides.master.stream, {"arrival", Type::Integer});
    slave_start = numbered.schema.size();
    return sort(node, merge_join(node, {numbered, sides.master.key, !is_inner}, sides.slave), {{last_field(numbered)}});
  }
  slave_start = sides.master.stream.schema.size();
  const Stream rows = lookup_join(node, sides.master, sides.slave, Duplicates::FirstWins);
  return is_inner ? filter(node, rows, last_field(rows)) : rows;
}

// The slave's records that joined no master record. They may have more fields.
Stream orphans(const Options& options, NodeContext& node, const Sides& sides) {
  const Stream rows = lookup_join(node, sides.slave, without_null_keys(node, sides.master), Duplicates::FirstWins);
  const Expr is_unmatched = fn::is_false(last_field(rows));
  if (options.takes_duplicates) return filter(node, rows, is_unmatched);
  const Deduplicated by_key = unique_all(node, rows, sides.slave.key);
  // 4.0 never stores a key's later records.
  const Expr is_stored = node.version() == Version::V23 ? fn::boolean(true) : has_null(sides.slave.key);
  return concatenate(node, {filter(node, by_key.firsts, is_unmatched), filter(node, by_key.repeats, is_stored)});
}

void bind(const Options& options, NodeContext& node) {
  const std::vector<KeyPair> keys = paired_keys(node, options.join.key, options.join.slave_key);
  std::vector<std::optional<ColumnIndex>> offsets(keys.size() + 1, 0);
  Stream rows = node.input().stream;
  for (size_t i = 0; i < keys.size(); ++i) {
    // Of several slaves' duplicates, 2.3 goes through the first's fastest.
    const size_t port = node.version() == Version::V23 ? keys.size() - i : i + 1;
    Sides sides = sides_by_value(node, keys[port - 1], port);
    sides.master.stream = rows;
    rows = join_one(options, node, sides, offsets[port]);
  }
  std::vector<Stream> parts{side_by_side(node, rows, offsets)};
  for (size_t port = 1; port <= keys.size() && options.join.type() == JoinType::FullOuter; ++port) {
    offsets.assign(offsets.size(), std::nullopt);
    offsets[port] = 0;
    parts.push_back(side_by_side(node, orphans(options, node, sides_by_value(node, keys[port - 1], port)), offsets));
  }
  emit_transformed(node, options.transform, concatenate(node, std::move(parts)), {input_records(node), {0}});
}

const Component registration =
    define_component("EXT_HASH_JOIN", bind)
        .also("HASH_JOIN")
        .ports(ComponentType::any_number, 1)
        .doc("Joins each record of port 0 with those of the other ports. None need be sorted.");

}  // namespace
}  // namespace samovar::clover
