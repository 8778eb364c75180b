#include "formats/json/path.hpp"

#include <algorithm>

#include "base/strings.hpp"
#include "formats/json/filter.hpp"

namespace samovar::json {
namespace {

using StepKind = PathStep::Kind;

bool skip(std::string_view& text, char wanted) {
  const std::string_view rest = text.substr(std::min(text.size(), text.find_first_not_of(' ')));
  if (!rest.starts_with(wanted)) return false;
  text = rest.substr(1);
  return true;
}

PathStep indexes_or_slice(std::string_view text) {
  const bool is_slice = text.find(':') != std::string_view::npos;
  PathStep step{is_slice ? StepKind::Slice : StepKind::Indexes};
  for (const std::string& part : split(text, is_slice ? ":" : ",")) {
    std::optional<int64_t> index = parse_integer(trimmed(part));
    if (is_slice && trimmed(part).empty()) index = step.indexes.empty() ? 0 : INT64_MAX;
    if (!index) throw expected_in_path("an index, a name in quotes, * or ?", text);
    step.indexes.push_back(*index);
  }
  if (step.indexes.empty() || (is_slice && step.indexes.size() != 2))
    throw expected_in_path("[index] or [from:to]", text);
  return step;
}

// After "[".
PathStep take_bracket(std::string_view& text, size_t depth) {
  PathStep step{StepKind::Names};
  const auto skip_blanks = [&] { text.remove_prefix(std::min(text.size(), text.find_first_not_of(' '))); };
  skip_blanks();
  const std::string_view start = text;
  if (skip(text, '*')) {
    step = {.kind = StepKind::Wildcard, .spelling = "[*]"};
  } else if (skip(text, '?')) {
    step = {.kind = StepKind::Filter, .filter = take_filter(text, depth)};
    step.spelling = replace_all(start.substr(0, start.size() - text.size()), "\n", " ");
  } else if (text.starts_with('\'') || text.starts_with('"')) {
    do {
      skip_blanks();
      step.names.push_back(take_quoted(text));
    } while (skip(text, ','));
  } else {
    const size_t end = std::min(text.size(), text.find(']'));
    step = indexes_or_slice(text.substr(0, end));
    text.remove_prefix(end);
  }
  if (!skip(text, ']')) throw expected_in_path("]", text);
  return step;
}

PathStep take_name(std::string_view& text, std::string_view enders) {
  const std::string_view name = text.substr(0, text.find_first_of(enders));
  if (name.empty()) throw expected_in_path("a name", text);
  text.remove_prefix(name.size());
  if (name == "*") return {StepKind::Wildcard};
  if (!text.starts_with("()") && !name.ends_with("()")) return {StepKind::Names, {std::string(name)}};
  if (name != "length" && name != "size") throw invalid("a field cannot be read with the function {}", shown(name));
  text.remove_prefix(2);
  return {StepKind::Length};
}

Path take_steps(std::string_view& text, std::string_view name_enders, size_t depth) {
  Path path;
  while (text.starts_with('.') || text.starts_with('[')) {
    if (path.size() == max_nesting) throw invalid("the path has more than {} steps", max_nesting);
    if (text.starts_with("..")) path.push_back({StepKind::Scan});
    text.remove_prefix(text.starts_with("..") ? 2 : text.starts_with('.') ? 1 : 0);
    if (text.starts_with('[')) {
      text.remove_prefix(1);
      path.push_back(take_bracket(text, depth));
    } else {
      path.push_back(take_name(text, name_enders));
    }
  }
  return path;
}

class Selector {
 public:
  Selector(const Node& root, bool marks_absent, std::vector<const Node*>& found)
      : root_(root), marks_absent_(marks_absent), found_(found) {}

  void visit(Steps steps, const Node& node) {
    if (steps.empty()) return found_.push_back(&node);
    if (!node.is_container()) return;
    const PathStep& step = steps.front();
    const Steps rest = steps.subspan(1);
    switch (step.kind) {
      case StepKind::Names:
        return names(step, rest, node);
      case StepKind::Wildcard:
        return for_children(node, [&](const Node& child) { visit(rest, child); });
      case StepKind::Filter:
        if (node.kind == Kind::Object) return filter(step, rest, node);
        return for_children(node, [&](const Node& child) { filter(step, rest, child); });
      case StepKind::Scan:
        return scan(rest, node);
      case StepKind::Length:
        return found_.push_back(&node);
      default:
        if (node.kind == Kind::Array) elements(step, rest, node);
    }
  }

 private:
  static void for_children(const Node& node, const auto& visit) {
    for (const Node* child = node.first(); child != node.next(); child = child->next()) {
      if (node.kind == Kind::Object) ++child;
      visit(*child);
    }
  }

  void names(const PathStep& step, Steps rest, const Node& node) {
    if (node.kind != Kind::Object) return;
    // Several names at the end give one object, which the caller cuts down.
    if (rest.empty() && step.names.size() > 1) return found_.push_back(&node);
    for (const std::string& name : step.names) {
      if (const Node* member = node.member(name)) {
        visit(rest, *member);
      } else if (rest.empty() && marks_absent_) {
        found_.push_back(nullptr);
      }
    }
  }

  void filter(const PathStep& step, Steps rest, const Node& node) {
    if (step.filter->accepts(node, root_)) visit(rest, node);
  }

  void elements(const PathStep& step, Steps rest, const Node& array) {
    const auto place = [&](int64_t index) { return index < 0 ? index + static_cast<int64_t>(array.count()) : index; };
    const auto visit_range = [&](int64_t from, int64_t last) {
      int64_t index = 0;
      for (const Node* child = array.first(); child != array.next() && index <= last; child = child->next()) {
        if (index++ >= from) visit(rest, *child);
      }
    };
    if (step.kind == StepKind::Slice)
      return visit_range(place(step.indexes[0]), std::max<int64_t>(place(step.indexes[1]), 0) - 1);
    for (const int64_t index : step.indexes) visit_range(place(index), place(index));
  }

  void scan(Steps rest, const Node& top) {
    const bool filters = rest.front().kind == StepKind::Filter;
    for (const Node* node = &top; node != top.next(); ++node) {
      // The scan reaches an array's elements by itself, so a filter must not give them a second time.
      if (node->kind == Kind::Object || (node->kind == Kind::Array && !filters)) visit(rest, *node);
    }
  }

  const Node& root_;
  bool marks_absent_;
  std::vector<const Node*>& found_;
};

}  // namespace

bool PathStep::operator==(const PathStep& other) const {
  return kind == other.kind && names == other.names && indexes == other.indexes &&
         (kind != Kind::Filter || spelling == other.spelling);
}

Error expected_in_path(std::string_view what, std::string_view rest) {
  return invalid("expected {} at {}", what, rest.empty() ? "the end" : shown(rest));
}

std::string take_quoted(std::string_view& text) {
  if (!text.starts_with('\'') && !text.starts_with('"')) throw expected_in_path("a quote", text);
  size_t end = 1;
  while (end < text.size() && text[end] != text.front()) end += text[end] == '\\' ? 2 : 1;
  if (end >= text.size()) throw expected_in_path("a closing quote", text);
  Buffer buffer;
  Parser parser;
  parser.reset(terminated(text.substr(0, end + 1), buffer));
  try {
    std::string value(parser.value().text());
    text.remove_prefix(end + 1);
    return value;
  } catch (...) {
    throw expected_in_path("valid escapes", text);
  }
}

Path take_filter_path(std::string_view& text, size_t depth) { return take_steps(text, ".[]() <>=!~&|", depth); }

Path parse_path(std::string_view text) {
  text = trimmed(text);
  const std::string whole =
      text.starts_with('$') || text.starts_with('@') ? std::string(text.substr(1)) : "." + std::string(text);
  try {
    std::string_view rest = whole;
    Path path = take_steps(rest, ".[", 0);
    if (!rest.empty()) throw expected_in_path(". or [", rest);
    return path;
  } catch (Error& error) {
    error.message = fmt::format("the path {} is not valid: {}", shown(text), error.message);
    throw;
  }
}

void select(Steps steps, const Node& start, const Node& root, bool marks_absent, std::vector<const Node*>& found) {
  Selector(root, marks_absent, found).visit(steps, start);
}

}  // namespace samovar::json
