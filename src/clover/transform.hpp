#pragma once

#include "clover/script_source.hpp"

// How a component runs a record transform, in CTL2, TL, Java or the `${out.0.x} = ...;` form of 2007.
namespace samovar::clover {

// The options that hold it. Add them with `.tag(".")`.
struct TransformOptions : ScriptOptions, ErrorOptions {
  static void describe(OptionSet<TransformOptions>& set);
};

struct TransformPorts {
  // The records that the transform reads as inputs 0, 1 and so on. A row holds all their fields side by side, in that
  // order, and may have more columns after them. A record that is missing, as in an outer join, is all nulls.
  std::vector<const Metadata*> inputs;
  // The node's ports that it writes as outputs 0, 1 and so on.
  std::vector<size_t> outputs;
  // Whether output records start each row as nulls. Otherwise a field that a row does not assign keeps its last value.
  bool resets_outputs = true;
  std::vector<CopiedField> copied;
};

// Calls `transform()` for each row, and emits the records to the ports that it returns. Throws for an error in the
// source, with its line and column.
void emit_transformed(NodeContext& node, const TransformOptions& options, const Stream& rows,
                      const TransformPorts& ports);

}  // namespace samovar::clover
