#pragma once

#include "base/error.hpp"

namespace samovar {

// Returns what `work` returns, and starts the message of an Error that it throws with `cannot VERB "path"`.
template <class Work>
decltype(auto) naming_file(std::string_view verb, const std::string& path, const Work& work) {
  try {
    return work();
  } catch (Error& error) {
    const bool is_about_it = error.place.step.empty() && error.message.find(path) == std::string::npos;
    if (is_about_it) error.message = fmt::format("cannot {} \"{}\": {}", verb, path, error.message);
    throw;
  }
}

}  // namespace samovar
