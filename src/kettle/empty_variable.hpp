#pragma once

#include "document/variables.hpp"
#include "document/xml.hpp"

namespace samovar::kettle {

// An option that lacks a value because it is just ${NAME}, and that parameter was not given, is no fault of the
// document.
inline Error blame_empty_variable(Error problem, const XmlElement& step, const Variables& variables) {
  const bool lacks_value = problem.message == "it needs a value" || problem.message == "it names no document to run";
  const std::string& option = problem.place.option;
  if (problem.kind != ErrorKind::Invalid || !lacks_value) return problem;
  for (const std::string& tag :
       {option.empty() ? "filename" : option, std::string(option == "filename" ? "file/name" : option)}) {
    const std::vector<std::string> names = variable_names(step.text_at(tag));
    if (names.empty() || !variables.expand(step.text_at(tag)).empty()) continue;
    return environment("the variable ${{{0}}} is empty\n  Pass -p {0}=VALUE.", names.front()).at(problem.place);
  }
  return problem;
}

}  // namespace samovar::kettle
