#pragma once

#include "kettle/step.hpp"

namespace samovar::kettle {

// If the step is a SQL script that does not wait for rows, runs it. Other steps may need its tables to be bound.
void run_opening_script(const XmlElement& step, DocumentRun& run, RunContext& context, const Variables& variables);

}  // namespace samovar::kettle
