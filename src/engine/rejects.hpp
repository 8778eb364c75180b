#pragma once

#include "engine/plan.hpp"

namespace samovar {

// The batch for a reject stream.
Batch rejected_rows(const Batch& subject, RowErrors errors, const RejectFormat& format, const Origins& origins);

// The error that ends a run: that of the first row that failed.
Error first_row_error(const Batch& subject, const RowErrors& errors, const Origins& origins);

}  // namespace samovar
