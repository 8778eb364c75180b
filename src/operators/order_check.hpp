#pragma once

#include "engine/plan.hpp"
#include "expr/keys.hpp"

namespace samovar {

struct OrderedPart {
  enum class Direction {
    AsKey,       // As the key's orderings say.
    Consistent,  // That or the reverse, whichever comes first.
    Any,
  };

  Key key;
  Direction direction = Direction::AsKey;
};

// Passes the rows on, and ends the run at one that is out of order: the first part in which it differs from the row
// before goes the wrong way. With `is_unique` it must differ in one.
Stream require_order(Builder& builder, const Stream& input, std::vector<OrderedPart> parts, bool is_unique = false);

}  // namespace samovar
