#pragma once

#include "kettle/document_run.hpp"

// An Abort step that lets the rows on their way pass also ends the consumer that feeds its transformation.
namespace samovar::kettle {

constexpr auto stopped_input_variable = "Internal.Transformation.Input.Stopped";

inline void note_stopped_input(DocumentRun& run) { run.set_variable(stopped_input_variable, "Y"); }
inline bool has_stopped_input(const DocumentRun& run) { return run.variables()->is_on(stopped_input_variable); }

}  // namespace samovar::kettle
