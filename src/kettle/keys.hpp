#pragma once

#include "kettle/step.hpp"
#include "operators/join.hpp"
#include "operators/unique.hpp"

// What the steps that sort, group and join have in common.
namespace samovar::kettle {

std::vector<ColumnIndex> require(const Schema& schema, const std::vector<InputField>& fields);
Key require_key(const Fields& fields, const std::vector<InputField>& names);
// These fields, or all if none is named.
Key key_or_whole_row(const Fields& fields, const std::vector<InputField>& names);

// Gives the right key the left's orderings and types, except that an Integer is compared with a Number as a Number.
void match_keys(StepContext& step, Side& left, const std::vector<InputField>& left_names, Side& right,
                const std::vector<InputField>& right_names);

// The options of both Unique rows steps for the rows that they drop.
struct RepeatOptions {
  bool rejects = false;
  std::string description;

  static void describe(OptionSet<RepeatOptions>& set);
};

void emit_unique(StepContext& step, const Deduplicated& rows, const RepeatOptions& options,
                 const std::vector<InputField>& compared);

}  // namespace samovar::kettle
