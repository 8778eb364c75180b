#pragma once

#include "runner/bound_document.hpp"

namespace samovar {

struct Preview {
  std::string stream;
  Schema schema;
  std::vector<std::vector<std::optional<std::string>>> rows;  // Written by each field's mask. Unset is null.
  bool has_more = false;
  std::vector<Error> errors;
};

struct PreviewChoice {
  std::string step;    // Empty: the last one.
  std::string target;  // If set, only the rows on the hop to this step.
  size_t most_rows;
};

// The first rows of a step. Runs only the steps before it, and none that writes. Others may have problems.
Preview preview(const Session& session, const Request& request, const PreviewChoice& choice,
                const std::stop_token& stop);

}  // namespace samovar
