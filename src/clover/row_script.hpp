#pragma once

#include "clover/script_run.hpp"

namespace samovar::clover {

// A script with one function that is called once for each row.
struct RowScript {
  enum class Role {
    Transform,  // It fills the output records, and returns their port.
    Filter,     // It returns true to send the row itself to the first of two outputs, and false for the second.
    Partition,  // It returns the row's output.
  };

  Script script;
  ScriptFunction function;
  Role role;
  bool resets_outputs = true;
  ErrorActions actions;
  size_t partitions = 0;
  std::vector<CopiedField> copied;
};

// Works on whole columns and on all threads if the script allows it. Returns a stream for each output.
std::vector<Stream> run_for_each_row(NodeContext& node, const Stream& rows, RowScript script);

}  // namespace samovar::clover
