#pragma once

#include <fmt/core.h>

#include <exception>
#include <string>

namespace samovar {

enum class ErrorKind {
  Invalid,      // The document's or the data's fault.
  Unsupported,  // Something that the original does and Samovar does not.
  Environment,  // A missing file or variable, a full disk.
};

// Where an error belongs. Each layer that the error passes through fills in what it knows.
struct Place {
  std::string document;
  size_t line = 0;
  std::string step;
  std::string option;
};

// Ends a check or a run. Rows that fail are data instead: see RowErrors.
class Error : public std::exception {
 public:
  Error(ErrorKind kind, std::string message) : kind(kind), message(std::move(message)) {}

  const char* what() const noexcept override { return message.c_str(); }
  // Keeps the parts of the place that are already known.
  Error& at(const Place& outer);
  // `orders.ktr:212: step "Map": option "field": message`
  std::string describe() const;

  ErrorKind kind;
  std::string message;
  Place place;
};

template <class... Args>
Error invalid(fmt::format_string<Args...> format, Args&&... args) {
  return {ErrorKind::Invalid, fmt::format(format, std::forward<Args>(args)...)};
}
template <class... Args>
Error unsupported(fmt::format_string<Args...> format, Args&&... args) {
  return {ErrorKind::Unsupported, fmt::format(format, std::forward<Args>(args)...)};
}
template <class... Args>
Error environment(fmt::format_string<Args...> format, Args&&... args) {
  return {ErrorKind::Environment, fmt::format(format, std::forward<Args>(args)...)};
}

// Returns what `work` returns, and adds the place to an Error that it throws.
template <class Work>
decltype(auto) at_place(const Place& place, const Work& work) {
  try {
    return work();
  } catch (Error& error) {
    error.at(place);
    throw;
  }
}

// The failure that errno holds: `cannot open "in.csv": No such file or directory`.
Error system_failure(std::string_view action, std::string_view path);

// The exception being handled, whatever its type.
Error current_error();

std::string_view kind_name(ErrorKind kind);

// A user's value for a message: in quotes, on one line, and cut when long.
std::string shown(std::string_view value);

}  // namespace samovar
