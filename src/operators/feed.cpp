#include "operators/feed.hpp"

#include "base/strings.hpp"
#include "operators/declared_fields.hpp"
#include "operators/project.hpp"

namespace samovar {

Stream fed_rows(Builder& builder, const Feed& feed, const Schema& declared) {
  Stream rows = feed.rows(builder);
  if (declared.size() == 0) return rows;
  std::vector<DeclaredField> wanted;
  for (const Field& field : declared) wanted.push_back({field.name, field});
  return project(builder, rows, as_declared(rows.schema, wanted, builder.settings()));
}

Error no_such_step(const std::string& step, const std::vector<std::string>& names) {
  return invalid("it has no step {}.{}\n  Its steps: {}", shown(step), suggestion(step, names), join(names, ", "));
}

}  // namespace samovar
