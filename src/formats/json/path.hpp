#pragma once

#include <memory>
#include <optional>
#include <span>

#include "formats/json/parser.hpp"

// JSONPath, in the dialect of the Jayway library that Kettle uses.
namespace samovar::json {

class Filter;

struct PathStep {
  enum class Kind { Names, Indexes, Slice, Wildcard, Filter, Scan, Length };

  Kind kind;
  std::vector<std::string> names;
  std::vector<int64_t> indexes;  // Negative ones count from the end. A slice has two.
  std::shared_ptr<const Filter> filter;
  std::string spelling;  // Of a wildcard or filter.

  // It selects one value at most.
  bool is_definite() const {
    return kind == Kind::Names ? names.size() == 1 : kind == Kind::Indexes && indexes.size() == 1;
  }
  bool operator==(const PathStep& other) const;
};

using Path = std::vector<PathStep>;
using Steps = std::span<const PathStep>;

// Throws an Error that shows where the path goes wrong. The "$." at the start may be left out.
Path parse_path(std::string_view text);
// Removes the steps at the start of `text`, up to the first byte that cannot continue a path inside a filter.
Path take_filter_path(std::string_view& text, size_t depth);
// Removes a text in single or double quotes from the start of `text`.
std::string take_quoted(std::string_view& text);
// The error for a path whose `rest` does not start with `what`.
Error expected_in_path(std::string_view what, std::string_view rest);

// Appends what `steps` select below `start`. With `marks_absent`, an object that lacks the last name adds a null
// pointer.
void select(Steps steps, const Node& start, const Node& root, bool marks_absent, std::vector<const Node*>& found);

}  // namespace samovar::json
