#pragma once

#include <map>
#include <string>
#include <vector>

#include "document/variables.hpp"

namespace samovar::cli {

// A command line as Pan and Kitchen read it: `/file:a`, `-file=a`, `-file a` and, as on Windows, `/file;a`.
class KettleOptions {
 public:
  struct Option {
    std::string_view name;
    std::string_view value_name;  // Empty for a flag.
    std::string_view help;
  };

  // Stops at the first option that lacks its value.
  KettleOptions(const std::vector<std::string>& words, const std::vector<Option>& known);

  // "" when it was not given.
  std::string operator[](std::string_view name) const;
  bool is_on(std::string_view name) const;

  NamedValues parameters;
  std::vector<std::string> arguments;  // All words that are no option.
  std::vector<std::string> complaints;
  bool is_complete = true;

 private:
  void add_parameter(const std::string& text);

  std::map<std::string, std::string, std::less<>> values_;
};

}  // namespace samovar::cli
