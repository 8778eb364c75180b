#pragma once

#include <optional>

#include "data/text.hpp"

namespace samovar {

// A decimal whose unscaled part fits 64 bits, to and from the form in a column (see Decimal::store), in registers.
struct SmallDecimal {
  int64_t unscaled;
  int32_t scale;

  static std::optional<SmallDecimal> of(const Text& stored) {
    if (stored.size() != Text::inline_capacity) return std::nullopt;
    return SmallDecimal{static_cast<int64_t>(stored.tail()), static_cast<int32_t>(stored.head() >> 32)};
  }
  Text stored() const {
    const auto bits = static_cast<uint64_t>(unscaled);
    return Text::from_words(static_cast<uint32_t>(scale) | (bits << 32), bits >> 32, Text::inline_capacity);
  }
};

}  // namespace samovar
