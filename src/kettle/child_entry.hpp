#pragma once

#include "kettle/child_document.hpp"
#include "kettle/child_parameters.hpp"
#include "kettle/entry_log.hpp"

// What the Transformation and Job entries have in common.
namespace samovar::kettle {

struct ChildEntryOptions {
  ChildReference child;
  bool for_each_row = false, row_as_arguments = false, copies_previous = false, is_clustered = false;
  PassedParameters parameters;
  std::string server, run_configuration;
  EntryLogOptions log;

  static void describe(OptionSet<ChildEntryOptions>& set);
  // Throws if it is to run on another machine.
  void require_local() const;
  // With only the parameters and variables.
  Invocation invocation(const XmlDocument& document, const DocumentRun& job, const FieldValue& field_value) const;
};

// Calls `run_once` once, or for each result row.
void call_child(const XmlDocument& child, const ChildEntryOptions& options, EntryContext& entry,
                const std::function<void(Invocation)>& run_once);

}  // namespace samovar::kettle
