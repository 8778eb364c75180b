#include "operators/database/compare_tables.hpp"

#include <algorithm>

#include "base/strings.hpp"
#include "engine/execution.hpp"
#include "engine/plan_passes.hpp"
#include "expr/functions/compare.hpp"
#include "operators/database/key_bytes.hpp"
#include "operators/database/lookup.hpp"
#include "operators/database/query.hpp"
#include "operators/join.hpp"

namespace samovar {
namespace {

using Kind = TableDifference::Kind;
using Report = std::function<void(const std::vector<TableDifference>&)>;

// Its input has the keys, the values and a 1 of the left, and then those of the right.
class Compare final : public Stage {
 public:
  Compare(const Fields& fields, size_t keys, const RunContext& outer, const Report& report, TableComparison& counts)
      : schema_(fields.schema()),
        width_(fields.size() / 2),
        keys_(keys),
        outer_(outer),
        report_(report),
        counts_(counts) {
    for (ColumnIndex i = 0; i < fields.size(); ++i) texts_.push_back(fields.as(Type::String, fields[i]));
    for (ColumnIndex i = keys; i + 1 < width_; ++i) {
      const auto [left, right] = comparable(fields, i, width_ + i);
      differs_.push_back(
          for_field(schema_[i].name, fn::compare_as_sorted(fn::Relation::NotEqual, left, right, {}, outer.values)));
    }
  }

  std::string describe() const override { return "compare"; }

  void run(Ports& ports) override {
    while (const std::optional<Parcel> batch = ports.read()) {
      if (outer_.cancelled) throw environment("the run was stopped");
      RowErrors errors;
      const std::vector<Column> differs = Evaluation(*batch, errors)(differs_);
      if (!errors.empty()) throw invalid("the column \"{}\": {}", errors.all()[0].field, errors.all()[0].message);
      std::vector<TableDifference> found;
      for (size_t row = 0; row < batch->rows; ++row) judge(*batch, differs, row, found);
      if (!found.empty()) report_(found);
    }
  }

 private:
  void judge(const Batch& batch, const std::vector<Column>& differs, size_t row, std::vector<TableDifference>& found) {
    const bool has_left = !batch.columns[width_ - 1].is_null(row), has_right = !batch.columns.back().is_null(row);
    const auto is_different = [&](const Column& flags) { return flags.view<bool>()[row]; };
    counts_.left_rows += has_left ? 1 : 0;
    counts_.right_rows += has_right ? 1 : 0;
    if (has_left && has_right && std::ranges::none_of(differs, is_different)) return;
    ++(!has_right ? counts_.only_left : !has_left ? counts_.only_right : counts_.different);

    RowErrors ignored;
    const Batch one = batch.slice(row, 1);
    const std::vector<Column> texts = Evaluation(one, ignored)(texts_);
    const auto text = [&](ColumnIndex i, bool is_quoted) {
      const std::string_view value = texts[i].is_null(0) ? "null" : texts[i].view<Text>()[0].view();
      return is_quoted ? fmt::format("'{}'", value) : std::string(value);
    };
    std::vector<std::string> parts;
    parts.reserve(keys_);
    for (ColumnIndex i = 0; i < keys_; ++i)
      parts.push_back(schema_[i].name + " = " + text(has_left ? i : width_ + i, true));
    const std::string key = join(parts, " and ");
    if (!has_left || !has_right) return found.push_back({has_left ? Kind::OnlyLeft : Kind::OnlyRight, "", key});
    for (ColumnIndex i = keys_; i + 1 < width_; ++i) {
      const bool is_text = schema_[i].type == Type::String;
      if (is_different(differs[i - keys_]))
        found.push_back({Kind::Value, schema_[i].name, key, text(i, is_text), text(width_ + i, is_text)});
    }
  }

  Schema schema_;
  size_t width_, keys_;
  const RunContext& outer_;
  const Report& report_;
  TableComparison& counts_;
  std::vector<Expr> texts_, differs_;
};

// The columns to read, keys first.
std::vector<std::string> columns_of(const db::Table& table, const db::Settings& settings,
                                    const std::vector<std::string>& keys, const std::vector<std::string>& ignored,
                                    Kind missing_key, std::vector<TableDifference>& problems) {
  std::vector<std::optional<size_t>> order;
  for (const std::string& key : keys) {
    if (!order.emplace_back(table.find(key, settings))) problems.push_back({missing_key, key});
  }
  for (size_t i = 0; i < table.columns.size(); ++i) {
    const auto is_it = [&](const std::string& name) { return table.find(name, settings) == i; };
    if (std::ranges::none_of(keys, is_it) && std::ranges::none_of(ignored, is_it)) order.emplace_back(i);
  }
  std::vector<std::string> names;
  names.reserve(order.size());
  for (const std::optional<size_t>& column : order)
    names.push_back(column ? always_quoted(settings, table.columns[*column].field.name) : "");
  return names;
}

}  // namespace

TableComparison compare_tables(const RunContext& run, const TableSide& left, const TableSide& right,
                               const std::vector<std::string>& keys, const std::vector<std::string>& ignored,
                               const Report& report) {
  RunContext inner(static_cast<const Resources&>(run));
  databases_of(inner).may_connect = true;
  Plan plan(inner);
  Builder builder(plan, plan.add_step({}, "compare"));
  std::vector<TableDifference> problems;
  std::vector<Stream> streams;
  for (const TableSide* side : {&left, &right}) {
    const Link link(inner, side->settings);
    const db::Table table = describe_table(link, side->table);
    const auto columns = columns_of(table, side->settings, keys, ignored,
                                    side == &left ? Kind::KeyNotInLeft : Kind::KeyNotInRight, problems);
    if (problems.empty())
      streams.push_back(
          query_rows(builder, link, {fmt::format("SELECT {}, 1 FROM {}", join(columns, ", "), table.name)}));
  }
  if (problems.empty() && streams[0].schema.size() != streams[1].schema.size()) problems.push_back({Kind::ColumnCount});
  TableComparison counts{.unfit = std::ssize(problems)};
  if (!problems.empty()) {
    report(problems);
    return counts;
  }
  const Fields of_left(streams[0].schema, run.values), of_right(streams[1].schema, run.values);
  Side first{streams[0], {}, true}, second{streams[1], {}, true};
  for (ColumnIndex i = 0; i < keys.size(); ++i) {
    first.key.push_back({of_left[i].value});
    second.key.push_back({of_right.as(of_left[i].field.type, of_right[i])});
  }
  const Stream pairs = merge_join(builder, first, second);
  builder.add(std::make_unique<Compare>(Fields(pairs.schema, run.values), keys.size(), run, report, counts), {pairs},
              std::vector<Schema>());
  prune_columns(plan);
  if (std::optional<Error> error = Execution(plan).run({})) throw *std::move(error);
  return counts;
}

}  // namespace samovar
