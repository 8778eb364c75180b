#include "clover/database.hpp"
#include "clover/record_keys.hpp"
#include "clover/transform.hpp"
#include "expr/functions/logic.hpp"
#include "operators/project.hpp"
#include "operators/route.hpp"

namespace samovar::clover {
namespace {

struct Options : SqlOptions {
  InputField key;
  std::string metadata;
  bool is_outer = false;
  TransformOptions transform;

  static void describe(OptionSet<Options>& set) {
    SqlOptions::describe(set);
    set.add("joinKey", &Options::key).required().doc("The fields for the query's question marks.");
    set.add("metadata", &Options::metadata).doc("Id of the metadata of the query's rows. Unset follows the columns.");
    set.add("leftOuterJoin", &Options::is_outer)
        .doc("Transforms a record without a match too. Otherwise it goes to port 1.");
    set.add("transform", &Options::transform).tag(".");
  }
};

Metadata metadata_for(const Schema& schema, Version version) {
  Metadata metadata{.name = "query"};
  for (const Field& field : schema) {
    // In the order of Type.
    using enum FieldType;
    FieldType type =
        std::array{String, Long, Number, Decimal, Boolean, Date, Date, Byte}.at(static_cast<size_t>(field.type));
    if (type == Long && field.format.length <= 9) type = Integer;
    metadata.fields.push_back({.version = version,
                               .name = field.name,
                               .type = type,
                               .length = field.format.length > 0 ? field.format.length : 38,
                               .scale = field.format.length > 0 ? field.format.precision : 10});
  }
  return metadata;
}

void bind(const Options& options, NodeContext& node) {
  const Records& input = node.input();
  const size_t width = input.stream.schema.size();
  DatabaseStep step{link_to(node, options.connection), input.stream};
  for (const KeyField& part : key_fields(input.metadata, options.key))
    step.values.append(node.fields(input.stream)[part.column]);
  const PlainSql plain(options.text(node), step.link.settings().product);
  const Metadata* found = !options.metadata.empty()   ? &node.graph().metadata(options.metadata)
                          : options.transform.empty() ? &node.output()
                                                      : nullptr;
  const auto ask_database = [&] {
    return std::make_shared<Metadata>(metadata_for(fields_of_query(step, {plain.sql}), node.version()));
  };
  if (found == nullptr) found = node.shared<Metadata>("query of " + node.id(), ask_database).get();
  const Query query = query_for(plain, *found);
  const Stream joined = query_with(node, step, query, QueryRuns::MarkedJoin);

  const Expr has_match = node.fields(joined)[joined.schema.size() - 1].value;
  const bool keeps_misses = options.is_outer && !options.transform.empty();
  const Expr is_kept = keeps_misses ? fn::boolean(true) : has_match;
  const std::vector<Stream> sides = route(node, joined, {is_kept, fn::is_false(is_kept)}).branches;
  if (node.outputs().contains(1)) node.emit(1, first_fields(node, sides[1], width));
  const Fields source = node.fields(sides[0]);
  Fields record = no_fields(source), fields = source;
  append_record(record, source, width, query, *found, node.settings());
  if (options.transform.empty()) return node.emit(0, project(node, sides[0], record));
  while (fields.size() > width) fields.remove(width);
  for (ColumnIndex i = 0; i < record.size(); ++i)
    fields.append(record.schema()[i], choose(has_match, record[i].value, null_of(record.schema()[i].type)));
  emit_transformed(node, options.transform, project(node, sides[0], fields), {{&input.metadata, found}, {0}});
}

const Component registration =
    define_component("DBJOIN", bind).ports(1, 2).doc("Joins each record with the rows of a query that takes its key.");

}  // namespace
}  // namespace samovar::clover
