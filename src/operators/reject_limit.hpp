#pragma once

#include "engine/plan.hpp"

namespace samovar {

// A limit that is not above zero does not apply.
struct RejectLimit {
  int64_t rows = 0;
  int64_t percent = 0;
  int64_t percent_from_rows = 0;  // The share is tested once this many rows were read.
};

// The rejects of `output`'s operator, as Builder::rejects_of gives them. The one that exceeds the limit ends the run.
Stream limited_rejects(Builder& builder, const Stream& output, RejectFormat format, RejectLimit limit);

}  // namespace samovar
