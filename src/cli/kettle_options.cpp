#include "cli/kettle_options.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/strings.hpp"

namespace samovar::cli {

KettleOptions::KettleOptions(const std::vector<std::string>& words, const std::vector<Option>& known) {
  for (size_t i = 0; i < words.size(); ++i) {
    std::string_view word = trimmed(words[i]);
    const bool has_mark = word.starts_with('-') || word.starts_with('/');
    word.remove_prefix(word.starts_with("--") ? 2 : has_mark ? 1 : 0);
    const size_t end = word.find_first_of("=:;");
    const auto option = std::ranges::find(known, word.substr(0, end), &Option::name);
    if (!has_mark || option == known.end() || !is_complete) {
      if (!words[i].empty()) arguments.push_back(words[i]);
      continue;
    }
    std::string value = "Y";
    if (end != std::string_view::npos) {
      value = word.substr(end + 1);
    } else if (!option->value_name.empty()) {
      is_complete = ++i < words.size();
      if (!is_complete) complaints.push_back(fmt::format("Option {} expects an argument", option->name));
      value = is_complete ? words[i] : "";
    }
    if (option->name != "param") {
      values_[std::string(option->name)] += value;
    } else if (is_complete) {
      add_parameter(value);
    }
  }
}

void KettleOptions::add_parameter(const std::string& text) {
  const size_t equals = text.find('=');
  const std::string name(trimmed(text.substr(0, equals)));
  if (equals == std::string::npos || equals == 0) {
    is_complete = false;
    complaints.emplace_back("Option param expects an argument of the format KEY=VALUE (missing '=')");
  } else if (std::ranges::count(parameters, name, &NamedValues::value_type::first) > 0) {
    complaints.push_back(fmt::format("Parameter '{}' is specified multiple times, first occurrence is used.", name));
  } else {
    parameters.emplace_back(name, text.substr(equals + 1));
  }
}

std::string KettleOptions::operator[](std::string_view name) const {
  const auto found = values_.find(name);
  return found == values_.end() ? "" : found->second;
}

bool KettleOptions::is_on(std::string_view name) const {
  return equals_ignoring_case((*this)[name], "Y") || equals_ignoring_case((*this)[name], "true");
}

}  // namespace samovar::cli
