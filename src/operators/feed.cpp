#include "operators/feed.hpp"

#include "base/strings.hpp"
#include "operators/declared_fields.hpp"
#include "operators/project.hpp"

namespace samovar {

Stream fed_rows(Builder& builder, const Feed& feed, const Schema& declared) {
  Stream rows = feed.rows(builder);
  if (declared.size() == 0) return rows;
  Fields fields(rows.schema, builder.settings());
  std::vector<ColumnIndex> sources;
  for (const Field& field : declared) sources.push_back(rows.schema.require(field.name));
  fields.select(sources);
  for (ColumnIndex i = 0; i < declared.size(); ++i) {
    Field field = declared[i];
    field.unconverted.reset();
    fields.replace(i, field, as_declared(fields[i], field, builder.settings()));
  }
  return project(builder, rows, fields);
}

Error no_such_step(const std::string& step, const std::vector<std::string>& names) {
  return invalid("it has no step {}.{}\n  Its steps: {}", shown(step), suggestion(step, names), join(names, ", "));
}

}  // namespace samovar
