#pragma once

#include "formats/json/path.hpp"

namespace samovar::json {

// The condition of a path's `[?(...)]`. Thread-safe.
class Filter {
 public:
  virtual ~Filter() = default;

  virtual bool accepts(const Node& item, const Node& root) const = 0;
};

// Removes a condition from the start of `text`. `depth` counts the conditions around it.
std::shared_ptr<const Filter> take_filter(std::string_view& text, size_t depth);

}  // namespace samovar::json
