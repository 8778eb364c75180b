#pragma once

#include "kettle/document_run.hpp"

namespace samovar::kettle {

// What can be known of a document and all that it calls without running them. A child whose name depends on rows is
// left out.
struct Survey {
  struct Call {
    const XmlDocument* caller;
    const XmlElement* element;
    const XmlDocument* child;
  };

  std::vector<std::shared_ptr<const XmlDocument>> documents;  // Each once, the root first.
  std::vector<Call> calls;
  std::vector<std::string> empty_parameters;  // Declared, and given no value by anything.
  std::vector<Error> problems;
};

bool is_unset_variable(const Error& problem);

// Changes nothing, in `root` either. Its only problems are children that cannot be loaded.
Survey survey(const DocumentRun& root);

// Also the options of entries, the plans of children, and the variables that nothing sets. Input files are left out, as
// earlier entries may make them, and so is the plan of the root.
Survey survey_with_checks(const DocumentRun& root);

}  // namespace samovar::kettle
