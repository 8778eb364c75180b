#pragma once

#include "kettle/database_step.hpp"
#include "operators/database/dimension.hpp"

namespace samovar::kettle {

// The options that Dimension lookup and Combination lookup share.
struct DimensionOptions : TableOptions {
  struct Key {
    InputField field;
    std::string column;

    static void describe(OptionSet<Key>& set) {
      set.add("field", &Key::field).tag("name").required().doc("Field with a part of the natural key.");
      set.add("column", &Key::column).tag("lookup").required().doc("Its column.");
    }
  };

  std::string commit, key_column, sequence;
  std::vector<Key> keys;
  Dimension::KeySource key_source = Dimension::KeySource::TableMaximum;

  template <class T>
  static void describe(OptionSet<T>& set) {
    using enum Dimension::KeySource;
    TableOptions::describe(set);
    set.add("commit", &DimensionOptions::commit)
        .doc("After a failure, whole blocks of this many rows stay. 0 is as 1.");
    set.add("keys", &DimensionOptions::keys).tag("fields/key").doc("The natural key.");
    set.add("key_column", &DimensionOptions::key_column)
        .tag("fields/return/name")
        .required()
        .doc("Column of the technical key.");
    set.add("creation_method", &DimensionOptions::key_source,
            {{"tablemax", TableMaximum}, {"sequence", Sequence}, {"autoinc", Generated}})
        .tag("fields/return/creation_method")
        .lenient()
        .doc("Where new technical keys come from.");
    set.add("sequence", &DimensionOptions::sequence).variables().doc("Name of the sequence for them.");
  }

  // A way of making keys that the database lacks falls back on the table's maximum.
  Dimension dimension(const Fields& fields, DatabaseStep& step, db::Test test) const {
    using enum db::Product;
    const db::Product product = step.link.settings().product;
    Dimension made{.key_column = key_column, .key_source = key_source, .sequence = {schema, sequence}};
    const bool is_lacking = key_source == Dimension::KeySource::Sequence
                                ? product == MySql || product == Sqlite || product == Generic
                                : product == Oracle;
    if (is_lacking) made.key_source = Dimension::KeySource::TableMaximum;
    for (const Key& key : keys) made.keys.push_back({key.column, test, step.values.add(require(fields, key.field))});
    return made;
  }
};

}  // namespace samovar::kettle
