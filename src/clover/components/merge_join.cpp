#include "clover/joining.hpp"
#include "clover/transform.hpp"
#include "expr/functions/logic.hpp"
#include "operators/neighbours.hpp"
#include "operators/route.hpp"
#include "operators/sort.hpp"

namespace samovar::clover {
namespace {

struct Options {
  JoinOptions join;
  bool takes_duplicates = true, is_ascending = true, is_case_sensitive = true;
  std::string locale;
  TransformOptions transform;

  static void describe(OptionSet<Options>& set) {
    set.add("join", &Options::join).tag(".").doc("Which records are joined.");
    set.add("slaveDuplicates", &Options::takes_duplicates).doc("Joins every slave record of a key, not just the last.");
    set.add("ascendingInputs", &Options::is_ascending).doc("The direction of key fields without (a) or (d).");
    set.add("locale", &Options::locale).doc("Compares text by the rules of this language.");
    set.add("caseSensitive", &Options::is_case_sensitive).doc("Whether those rules tell capitals apart.");
    set.add("mapping", &Options::transform).tag(".").doc("What makes the output record.");
  }
};

Side last_of_each_key(NodeContext& node, Side side) {
  const Stream rows = append_run_end(node, sort(node, side.stream, side.key), side.key, "is_last");
  side.stream = filter(node, rows, fn::either(column_at(rows.schema, rows.schema.size() - 1), has_null(side.key)));
  return side;
}

// After a full join, the key is that of whichever side has a record.
Key either_key(const NodeContext& node, Key key, const Stream& joined, const KeyFields& slave, ColumnIndex offset) {
  Key other;
  for (const KeyField& field : slave) other.push_back({column_at(joined.schema, offset + field.column)});
  match_keys(node, key, other);
  for (size_t i = 0; i < key.size(); ++i) key[i].value = fn::if_null(key[i].value, other[i].value);
  return key;
}

void bind(const Options& options, NodeContext& node) {
  const JoinType type = options.join.type();
  std::vector<KeyPair> keys =
      (node.version() == Version::V23 ? paired_keys : listed_keys)(node, options.join.key, options.join.slave_key);
  for (KeyField& field : keys.front().master)
    field.direction = field.direction == 0 && !options.is_ascending ? 'd' : field.direction;
  Side joined = sides_in_order(node, keys.front(), 1, options.locale, options.is_case_sensitive ? 2 : 1).master;
  joined.keeps_unmatched = type != JoinType::Inner;
  std::vector<std::optional<ColumnIndex>> offsets{0};
  for (size_t port = 1; port <= keys.size(); ++port) {
    const KeyPair& pair = keys[port - 1];
    if (!std::ranges::equal(pair.master, keys.front().master, {}, &KeyField::column, &KeyField::column)) {
      throw invalid("the master must have the same key for every slave").at(options.join.key.place);
    }
    Sides sides{joined, {node.input(port).stream, key_on(node.input(port), pair.slave), type == JoinType::FullOuter}};
    match_keys(node, sides.master.key, sides.slave.key);
    if (!options.takes_duplicates) sides.slave = last_of_each_key(node, sides.slave);
    if (type == JoinType::FullOuter) {
      keep_nulls_apart(sides);
    } else {
      sides.slave = without_null_keys(node, sides.slave);
    }
    const ColumnIndex offset = joined.stream.schema.size();
    offsets.emplace_back(offset);
    joined.stream = merge_join(node, sides.master, sides.slave);
    if (type == JoinType::FullOuter) joined.key = either_key(node, joined.key, joined.stream, pair.slave, offset);
  }
  emit_transformed(node, options.transform, side_by_side(node, joined.stream, offsets),
                   {input_records(node), {0}, node.version() == Version::V4});
}

const Component registration = define_component("EXT_MERGE_JOIN", bind)
                                   .also("MERGE_JOIN")
                                   .also("SORTED_JOIN")
                                   .ports(ComponentType::any_number, 1)
                                   .doc("Joins the records of its inputs in the order of their keys.");

}  // namespace
}  // namespace samovar::clover
