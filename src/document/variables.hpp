#pragma once

#include <map>
#include <string>
#include <vector>

namespace samovar {

using NamedValues = std::vector<std::pair<std::string, std::string>>;

// A scope of variables. Names are case-sensitive.
class Variables {
 public:
  // Falls back on `parent`, which must outlive it.
  explicit Variables(const Variables* parent = nullptr) : parent_(parent) {}

  void set(std::string name, std::string value) { values_[std::move(name)] = std::move(value); }
  // Without the parent's.
  const std::map<std::string, std::string, std::less<>>& own() const { return values_; }
  const std::string* find(std::string_view name) const;
  // "" when unset.
  std::string get(std::string_view name) const;
  // For a switch such as KETTLE_EMPTY_STRING_DIFFERS_FROM_NULL.
  bool is_on(std::string_view name) const;

  // Replaces %%NAME%%, then ${NAME}, then $[41,42]. An unknown name stays as it is.
  std::string expand(std::string_view text) const;
  // Replaces only names between these markers, and those in their values.
  std::string substitute(std::string_view text, std::string_view open, std::string_view close) const;

 private:
  struct Substitution;

  const Variables* parent_;
  std::map<std::string, std::string, std::less<>> values_;
};

// The NAME of each ${NAME}, in order.
std::vector<std::string> variable_names(std::string_view text);
// Throws if `expanded` still holds a ${NAME}.
void require_no_variables(std::string_view expanded);

// The entries of a Java properties file, in order.
NamedValues parse_properties(std::string_view bytes, const std::string& encoding = "ISO-8859-1");
NamedValues load_properties(const std::string& path, const std::string& encoding = "ISO-8859-1");

}  // namespace samovar
