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

// The first rows of a step, or of the last one if `step` is empty. Runs only the steps before it, and none that writes.
Preview preview(const Session& session, const Request& request, const std::string& step, size_t most_rows,
                const std::stop_token& stop);

}  // namespace samovar
