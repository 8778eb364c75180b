#pragma once

#include <memory>
#include <string>

namespace samovar {

// Writes one document as XML or JSON, in UTF-8. Used by one thread. Throws Error for what the format cannot hold.
class TreeOutput {
 public:
  virtual ~TreeOutput() = default;

  // An element that gets neither an attribute nor content is left out, unless it `stays`. In JSON an element is a
  // member or an item, and the top one has no name.
  virtual void start(std::string_view name, bool is_array, bool stays) = 0;
  virtual void attribute(std::string_view name, std::string_view value, bool is_literal) = 0;
  // A literal is a number or a boolean, which JSON writes without quotes.
  virtual void text(std::string_view value, bool is_literal) = 0;
  virtual void end() = 0;

  std::string out;  // The caller may take from it at any time.
};

std::unique_ptr<TreeOutput> xml_tree_output(const std::string& charset, bool indents);
std::unique_ptr<TreeOutput> json_tree_output(bool indents);

}  // namespace samovar
