#pragma once

#include "connect/database/conditions.hpp"
#include "connect/database/load_format.hpp"
#include "connect/database/results.hpp"
#include "data/row_errors.hpp"

namespace samovar::db {

class Connection;

// The rows of a batch that the database refused.
struct Refusals {
  // Whether nothing more may be done.
  bool end_work() const { return !are_tolerated && !errors.empty(); }
  // Takes over those of a part of the batch. `rows` are the part's.
  void add(const Refusals& of_part, std::span<const RowIndex> rows);

  bool are_tolerated = false;  // Otherwise the first one ends the work, and may leave the transaction unusable.
  RowErrors errors;
};

// Runs a statement for each row of parameters. A run that is refused counts in `results` as one that did nothing.
void run_each(Connection& connection, Statement statement, const Batch& parameters, Results& results,
              Refusals& refusals);

// What an insert does about a row with the same unique key. All but the first are for MySQL.
enum class Duplicates { Refuse, Skip, Replace, IgnoreAnyFault };

// An INSERT, UPDATE or DELETE for each row of values. It works on many rows at once wherever that has the same effect
// as one after another. The target must outlive it.
class Change {
 public:
  // With `key_column`, it asks for the keys that the database generates; "" stands for the usual column.
  static Change insert(const Target& target, const std::vector<Assignment>& assignments,
                       const std::optional<std::string>& key_column = {}, Duplicates duplicates = Duplicates::Refuse);
  // `in_any_order`: no row of one call can affect another.
  static Change update(const Target& target, const std::vector<Assignment>& assignments, const Conditions& conditions,
                       bool in_any_order);
  static Change remove(const Target& target, const Conditions& conditions, bool in_any_order);

  // Within a transaction. Returns the generated key of each of `rows`, if it asks for them.
  std::vector<int64_t> apply(Connection& connection, const Batch& values, const Selection& rows, Refusals& refusals);

  // If it has one, the lines of a load may be made beforehand and given as one more column of values.
  const std::optional<LoadFormat>& load_format() const { return load_format_; }

 private:
  enum class Way { Load, ManyValues, Arrays, AllRuns, EachRun };

  explicit Change(const Target& target) : target_(&target), each_(target), arrays_(target, true) {}
  void choose_arrays(bool in_any_order);
  void apply_all(Connection& connection, const Batch& values, Refusals& refusals);
  void apply_each(Connection& connection, const Batch& values, Refusals& refusals);
  void apply_at_once(Connection& connection, const Batch& values) const;
  void load(Connection& connection, const Batch& values) const;
  size_t most_in_statement(const Batch& values) const;
  void insert_many(Connection& connection, const Batch& values) const;
  void add_culprit(RowError& error, const Batch& values) const;

  const Target* target_;
  SqlBuilder each_, arrays_;
  Statement statement_;
  std::string arrays_sql_, column_list_, value_list_, insert_start_, insert_end_;
  std::vector<Assignment> assignments_;
  std::optional<LoadFormat> load_format_;
  Way way_ = Way::AllRuns;
  bool is_insert_ = false;
  std::vector<int64_t> keys_;
};

}  // namespace samovar::db
