#pragma once

#include <memory>
#include <span>
#include <vector>

#include "expr/regex/translation.hpp"

struct pcre2_real_code_8;

namespace samovar {

// A pattern of java.util.regex, on UTF-8. Flags are given inside it, as in "(?i)abc". Immutable, so threads may share
// one. Matching throws Error when it passes the limit on backtracking.
class JavaRegex {
 public:
  enum class Extent { Anywhere, Whole };

  // Byte offsets of where each group starts and ends, from group 0, the match. Valid until the thread matches again.
  struct Match {
    std::span<const size_t> bounds;

    explicit operator bool() const { return !bounds.empty(); }
    // Nothing if the group took no part.
    std::optional<std::string_view> group(std::string_view text, size_t number) const;
  };

  // Throws Error for a malformed pattern.
  JavaRegex(std::string_view pattern, Extent extent);
  static std::string quote(std::string_view literal);

  size_t group_count() const { return groups_; }
  Match find(std::string_view text, size_t from = 0) const;
  // Appends the text with its first or all matches replaced, or returns false and appends nothing if there is none.
  // In the replacement, $1 and ${name} are groups and \ escapes.
  bool replace(std::string& out, std::string_view text, std::string_view replacement, bool all = true) const;
  // As String.split: a positive limit bounds the number of parts, and 0 drops empty parts at the end.
  std::vector<std::string_view> split(std::string_view text, int64_t limit = -1) const;

 private:
  using Bounds = std::array<size_t, 2>;

  bool has_shortcut() const { return translation_.literal || translation_.byte_class; }
  bool find_by_shortcut(std::string_view text, size_t from, Bounds& found) const;
  void expand(std::string& out, std::string_view text, Match match, std::string_view replacement) const;

  std::string source_;
  regex::Translation translation_;
  std::shared_ptr<pcre2_real_code_8> code_;
  size_t groups_ = 0;
  bool is_compiled_ = false;  // To machine code.
};

}  // namespace samovar
