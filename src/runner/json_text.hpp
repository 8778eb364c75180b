#pragma once

#include <string>
#include <vector>

#include "base/error.hpp"

namespace samovar {

// Writes a JSON object on one line.
class JsonObject {
 public:
  JsonObject& text(std::string_view name, std::string_view value);
  JsonObject& texts(std::string_view name, const std::vector<std::string>& values);
  // A number or a boolean.
  template <class T>
  JsonObject& plain(std::string_view name, T value) {
    return raw(name, fmt::format("{}", value));
  }
  // An array with `convert(item)` for each item.
  template <class Items, class Convert>
  JsonObject& objects(std::string_view name, const Items& items, const Convert& convert) {
    std::string list;
    for (const auto& item : items) list += (list.empty() ? "" : ", ") + convert(item).finish();
    return raw(name, "[" + list + "]");
  }

  std::string finish() const { return "{" + members_ + "}"; }

 private:
  JsonObject& raw(std::string_view name, std::string_view json);

  std::string members_;
};

// `kind`, `where` and `message`, and the rest of its place.
JsonObject problem_json(const Error& problem);

}  // namespace samovar
