#pragma once

#include "operators/group/accumulator.hpp"

namespace samovar::grouping {

// All aggregates of many groups. A batch that it reads starts with the columns that GroupStage::prepare makes.
class Accumulators {
 public:
  explicit Accumulators(const std::vector<Aggregate>& aggregates, bool gets_one_batch = false);
  Accumulators(const Accumulators&) = delete;
  Accumulators& operator=(const Accumulators&) = delete;

  // Adds a result with this column's value in each group's first row.
  void also_pick(ColumnIndex column, Type type);
  void add(const Batch& batch, std::span<const RowIndex> groups, size_t group_count);
  Batch results(size_t first_group, size_t count) const;
  // The aggregates for each row, once all were added. `results` are those of all groups.
  std::vector<Column> for_rows(const Batch& batch, std::span<const RowIndex> groups, const Batch& results);
  size_t groups() const { return groups_; }
  size_t bytes() const;

 private:
  struct Member {
    std::unique_ptr<Accumulator> accumulator;
    ColumnIndex values, keys;
  };

  StateTable table_;
  std::vector<Member> all_;
  size_t groups_ = 0;
};

class GroupStage : public Stage {
 public:
  GroupStage(Grouping grouping, const ValueSettings& settings);

  void prune(std::span<const ColumnSet> wanted, std::span<ColumnSet> needed) override;
  // Leaves the group's key, then two columns for each aggregate.
  void prepare(size_t input, Parcel& parcel, RowErrors& errors) const override;

 protected:
  std::string described(std::string_view verb) const;
  void emit_if_always_one_row(Ports& ports) const;

  const Grouping grouping_;
  std::vector<Expr> arguments_;
};

// Gives the groups in the order of their keys, or else of their first rows.
std::unique_ptr<GroupStage> make_hashed(const Grouping& grouping, const RunContext& run, bool in_key_order);

Stream add_group_stage(Builder& builder, std::unique_ptr<GroupStage> stage, const Stream& input,
                       const Grouping& grouping, Schema before = {});

}  // namespace samovar::grouping
