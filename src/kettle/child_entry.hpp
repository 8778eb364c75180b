#pragma once

#include "kettle/child_document.hpp"
#include "kettle/entry_log.hpp"

// What the Transformation and Job entries have in common.
namespace samovar::kettle {

struct PassedParameter {
  std::string name, field, value;

  static void describe(OptionSet<PassedParameter>& set);
};

struct ChildEntryOptions {
  ChildReference child;
  bool for_each_row = false, row_as_arguments = false, passes_all = true, is_clustered = false;
  std::vector<PassedParameter> parameters;
  std::string server, run_configuration;
  EntryLogOptions log;

  static void describe(OptionSet<ChildEntryOptions>& set);
  // Throws if it is to run on another machine.
  void require_local() const;
};

// Calls `run_once` once, or for each result row with that row. The invocation has all but the parameters.
void call_child(const ChildEntryOptions& options, EntryContext& entry,
                const std::function<void(Invocation, const ResultRow*)>& run_once);

// The value of the parameter's field. "" without a row.
std::string field_value(const PassedParameter& parameter, const ResultRow* row, const EntryContext& entry);

}  // namespace samovar::kettle
