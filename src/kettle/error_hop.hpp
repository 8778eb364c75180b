#pragma once

#include "kettle/step.hpp"

namespace samovar::kettle {

// The rows for a step's error hop, as its <error> element describes them.
Stream error_rows(StepContext& step, const Stream& output, const RejectFormat& format, const XmlElement& handling,
                  const OptionSource& source);

}  // namespace samovar::kettle
