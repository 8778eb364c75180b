#pragma once

#include "engine/plan.hpp"
#include "expr/fields.hpp"

namespace samovar {

// What a rejected row looks like.
struct RejectedShape {
  // The input's first so many fields. Unset: the output's fields, with nulls from the first that failed on.
  std::optional<size_t> input_fields;
  std::string blamed_field;  // Is reported as the field that failed. The real one is named in the message.
};

struct RejectingStreams {
  Stream rejecting;  // For Builder::rejects_of. It has no rows of its own.
  Stream rows;
};

// As project(), for a step whose rejected rows are not those of its operator's input.
RejectingStreams project_rejecting(Builder& builder, const Stream& input, const Fields& fields, RejectedShape shape);

}  // namespace samovar
