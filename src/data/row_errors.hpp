#pragma once

#include <string>

#include "data/column.hpp"

namespace samovar {

struct RowError {
  RowIndex row;
  std::string message;  // Names the value and the cause, such as `"12O" is not an integer`.
  std::string field;
  std::string code;  // Empty: that of the step.
};

// The rows of one batch that failed. The engine sends them to the error hop, or ends the run on the first.
class RowErrors {
 public:
  void add(size_t row, std::string message, std::string field = {}) {
    errors_.push_back({static_cast<RowIndex>(row), std::move(message), std::move(field)});
  }

  bool empty() const { return errors_.empty(); }
  // In the order in which they were added.
  std::vector<RowError>& all() { return errors_; }
  const std::vector<RowError>& all() const { return errors_; }

  // Removes the rows that failed.
  void remove_from(Selection& selection) const;
  // Those of `rows` rows that did not fail.
  Selection survivors(size_t rows) const;

 private:
  std::vector<RowError> errors_;
};

}  // namespace samovar
