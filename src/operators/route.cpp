#include "operators/route.hpp"

#include "base/strings.hpp"
#include "operators/shape.hpp"

namespace samovar {
namespace {

// Has one more port than conditions if it also gives the rows that took any branch.
class Route final : public Transform, public Shaped {
 public:
  explicit Route(std::vector<Expr> conditions) : conditions_(std::move(conditions)) {}

  bool may_fail() const {
    return std::ranges::any_of(conditions_, [](const Expr& condition) { return condition->may_fail; });
  }

  std::string describe() const override {
    std::vector<std::string> lines;
    lines.reserve(conditions_.size());
    for (const Expr& condition : conditions_) lines.push_back(samovar::describe(condition));
    return (wanted_.size() == 1 ? "filter " : "route ") + join(lines, "\n");
  }

  Shape shape() const override { return row_wise({conditions_}); }

  void prune(std::span<const ColumnSet> wanted, std::span<ColumnSet> needed) override {
    wanted_.assign(wanted.begin(), wanted.end());
    needed[0] = union_of(wanted);
    mark_columns(conditions_, needed[0]);
  }

  void process(const Batch& input, Output& output) const override {
    const std::vector<Column> holds = Evaluation(input, output.errors)(conditions_);
    std::vector<bool> taken(output.ports.size() > holds.size() && output.wanted.back() ? input.rows : 0);
    for (size_t port = 0; port < holds.size(); ++port) {
      Selection rows = rows_where(holds[port], input.rows);
      output.errors.remove_from(rows);
      if (!taken.empty()) {
        for (const RowIndex row : rows) taken[row] = true;
      }
      send(input, rows, port, output);
    }
    if (taken.empty()) return;
    Selection rows;
    for (RowIndex row = 0; row < input.rows; ++row) {
      if (taken[row]) rows.push_back(row);
    }
    send(input, rows, holds.size(), output);
  }

 private:
  void send(const Batch& input, const Selection& rows, size_t port, Output& output) const {
    if (!rows.empty())
      output.ports[port] = rows.size() == input.rows ? input : select_wanted(input, rows, wanted_[port]);
  }

  std::vector<Expr> conditions_;
  std::vector<ColumnSet> wanted_;
};

}  // namespace

Batch select_wanted(const Batch& batch, std::span<const RowIndex> rows, const ColumnSet& wanted) {
  Batch result{rows.size(), {}, gather(batch.origins, rows)};
  result.columns.reserve(wanted.size());
  for (ColumnIndex i = 0; i < wanted.size(); ++i) {
    result.columns.push_back(wanted[i] ? gather(batch.columns[i], rows) : Column(batch.columns[i].type()));
  }
  return result;
}

bool routes_without_failing(const Operator& op) {
  const auto* route = dynamic_cast<const Route*>(&op);
  return route != nullptr && !route->may_fail();
}

Routes route(Builder& builder, const Stream& input, std::vector<Expr> conditions) {
  const std::vector<Schema> schemas(conditions.size() + 1, input.schema);
  std::vector<Stream> streams = builder.add(std::make_unique<Route>(std::move(conditions)), {input}, schemas);
  for (Stream& stream : streams) stream.order = input.order;
  return {{streams.begin(), streams.end() - 1}, streams.back()};
}

Stream filter(Builder& builder, const Stream& input, Expr condition) {
  return builder.add_passing(std::make_unique<Route>(std::vector{std::move(condition)}), input);
}

}  // namespace samovar
