#include "clover/joining.hpp"
#include "clover/keys.hpp"
#include "clover/values.hpp"
#include "expr/functions/logic.hpp"
#include "operators/project.hpp"
#include "operators/route.hpp"

namespace samovar::clover {
namespace {

struct Options {
  InputField foreign, primary;
  std::string defaults;
  bool nulls_are_equal = false;

  static void describe(OptionSet<Options>& set) {
    set.add("foreignKey", &Options::foreign).required().doc("Fields of port 0, or pairs such as $customer=$id.");
    set.add("primaryKey", &Options::primary).doc("The fields of port 1 that they refer to.");
    set.add("defaultForeignKey", &Options::defaults).required().doc("Their values where port 1 lacks the key.");
    set.add("equalNULL", &Options::nulls_are_equal).doc("A null matches a null.");
  }
};

void bind(const Options& options, NodeContext& node) {
  const Records& input = node.input();
  const KeyPair keys = paired_keys(node, options.foreign, options.primary).front();
  Sides sides = sides_by_value(node, keys, 1);
  if (!options.nulls_are_equal) sides.slave = without_null_keys(node, sides.slave);
  const Stream rows = lookup_join(node, sides.master, sides.slave, Duplicates::FirstWins);
  const Expr is_found = column_at(rows.schema, rows.schema.size() - 1);

  std::vector<std::string> texts = key_parts(options.defaults);
  if (texts.size() > keys.master.size())
    throw invalid("it has more values than the key has fields").at({.option = "defaultForeignKey"});
  texts.resize(keys.master.size());
  Fields fields = node.fields(rows);
  fields.keep_first(input.metadata.fields.size());
  for (size_t i = 0; i < texts.size(); ++i) {
    const ColumnIndex column = keys.master[i].column;
    const Expr text = texts[i].empty() ? null_of(Type::String) : constant_text_of(texts[i]);
    const Column fallback = at_place({.option = "defaultForeignKey"}, [&] {
      return evaluate_constant(parse_value(text, input.metadata.fields[column], node.settings()));
    });
    fields.replace(column, rows.schema[column], choose(is_found, fields[column].value, constant(fallback)));
  }
  node.broadcast(project(node, rows, fields));
  if (node.version() == Version::V4 && node.outputs().contains(1)) {
    node.emit(1, first_fields(node, filter(node, rows, fn::is_false(is_found)), fields.size()));
  }
}

const Component registration =
    define_component("CHECK_FOREIGN_KEY", bind)
        .ports(2, 2)
        .doc("Replaces a key that port 1 lacks by a default. Output port 1 gets those records as they were.");

}  // namespace
}  // namespace samovar::clover
