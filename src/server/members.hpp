#pragma once

#include "base/json.hpp"

namespace samovar::server {

// A member of a JSON object that comes from outside. Checking and the OpenAPI description follow from this.
struct Member {
  std::string_view name;  // With a star after it if it is required.
  std::string_view type;  // string, integer, boolean, object, array, or words with | between them.
  std::string_view description;

  bool is_required() const { return name.ends_with('*'); }
  std::string key() const { return std::string(name.substr(0, name.size() - (is_required() ? 1 : 0))); }
  Json schema() const;
  // As it stands in an address. A text that does not fit stays a text.
  Json from_text(const std::string& text) const;
};
using Members = std::vector<Member>;

Members operator+(Members first, const Members& second);

// Throws for a member that is missing, unknown or of another type.
void check_members(const Json& object, const Members& members);
// Those of the members that the object has.
Json picked(const Json& object, const Members& members);

}  // namespace samovar::server
