#include <algorithm>

#include "operators/group/group_stage.hpp"
#include "operators/key_numbering.hpp"
#include "operators/shape.hpp"
#include "operators/sort.hpp"

namespace samovar {
namespace {

using grouping::Accumulators;

class GroupHashed final : public grouping::GroupStage, public Shaped {
 public:
  using GroupStage::GroupStage;

  std::string describe() const override { return described("group"); }

  Shape shape() const override {
    if (grouping_.always_one_row) return {};
    const auto with_places = [grouping = grouping_](Builder& builder, const std::vector<Stream>& inputs) {
      Grouping placed = grouping;
      const Expr place = column_at(inputs[0].schema, inputs[0].schema.size() - 1);
      placed.aggregates.push_back({{"place", Type::Integer}, Aggregation::First, place, true});
      return Shape::Placed{group_all(builder, inputs[0], placed), grouping.aggregates.size()};
    };
    return {.kind = Shape::Kind::Keyed, .computed = arguments_, .keys = {grouping_.key}, .with_places = with_places};
  }

  void prepare(size_t input, Parcel& parcel, RowErrors& errors) const override {
    GroupStage::prepare(input, parcel, errors);
    if (errors.empty()) parcel.origins = Column(Type::Integer);
  }

  void run(Ports& ports) override {
    TableMemory memory(ports.run().memory);
    Pass pass = aggregate(with_places(ports, 0), 0, memory, ports);
    if (pass.groups == 0) emit_if_always_one_row(ports);
    const size_t step = ports.run().batch_rows;
    for (size_t first = 0; first < pass.groups; first += step) {
      ports.emit_later([states = pass.states, first, count = std::min(step, pass.groups - first)](Output& output) {
        output.ports[0] = states->results(first, count);
      });
    }
    if (!pass.overflow) return;
    pass.states = nullptr;
    std::vector<Type> types;
    for (const Aggregate& aggregate : grouping_.aggregates) types.push_back(aggregate.field.type);
    OrderRestorer results(types, ports);
    aggregate_parts(*pass.overflow, 1, memory, results, ports);
    results.emit();
  }

 private:
  struct Pass {
    std::shared_ptr<Accumulators> states;
    size_t groups = 0;
    std::unique_ptr<Partitions> overflow;
  };

  Pass aggregate(const BatchSource& source, size_t level, TableMemory& memory, Ports& ports) const {
    const auto states = std::make_shared<Accumulators>(grouping_.aggregates);
    if (level > 0) states->also_pick(first_place_);
    KeyNumbering keys(level, memory, ports);
    while (std::optional<Batch> batch = source()) {
      const Selection groups = keys.number(*batch, states->bytes());
      states->add(*batch, groups, keys.size());
    }
    return {states, keys.size(), keys.finish()};
  }

  void aggregate_parts(Partitions& parts, size_t level, TableMemory& memory, OrderRestorer& results,
                       Ports& ports) const {
    const size_t step = ports.run().batch_rows;
    for (size_t part = 0; part < Partitions::count; ++part) {
      memory.empty_table();
      Pass pass = aggregate(parts.read(part), level, memory, ports);
      for (size_t first = 0; first < pass.groups; first += step) {
        results.add(pass.states->results(first, std::min(step, pass.groups - first)));
      }
      pass.states = nullptr;
      if (pass.overflow) aggregate_parts(*pass.overflow, level + 1, memory, results, ports);
    }
  }

  const Aggregate first_place_{{"place", Type::Integer}, Aggregation::First, null_of(Type::Integer), true};
};

}  // namespace

Stream group_all(Builder& builder, const Stream& input, const Grouping& grouping) {
  // A state that grows cannot be kept within the budget by refusing new keys.
  if (grouping.key.empty() || std::ranges::any_of(grouping.aggregates, grouping::collects)) {
    return group_adjacent(builder, sort(builder, input, grouping.key), grouping);
  }
  return grouping::add_group_stage(builder, std::make_unique<GroupHashed>(grouping, builder.settings()), input,
                                   grouping);
}

}  // namespace samovar
