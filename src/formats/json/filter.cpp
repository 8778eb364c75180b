#include "formats/json/filter.hpp"

#include <algorithm>

#include "base/strings.hpp"
#include "expr/regex/java_regex.hpp"

namespace samovar::json {
namespace {

using FilterPointer = std::shared_ptr<const Filter>;

template <class Test>
FilterPointer filter_of(Test test) {
  struct Tester final : Filter {
    explicit Tester(Test own) : test(std::move(own)) {}
    bool accepts(const Node& item, const Node& root) const override { return test(item, root); }
    Test test;
  };
  return std::make_shared<Tester>(std::move(test));
}

struct Literal {
  Buffer text;
  Parser parser;
  const Node* node = nullptr;
};

// A side of a comparison.
struct Term {
  std::shared_ptr<const Literal> literal;
  Path path;
  bool from_root = false;
};

// What a term gives for one item. A path that may select several values gives a list of them.
class Value {
 public:
  Value(const Term& term, const Node& item, const Node& root) {
    if (term.literal) {
      node = term.literal->node;
      return;
    }
    const bool counts = !term.path.empty() && term.path.back().kind == PathStep::Kind::Length;
    const Steps steps(term.path.data(), term.path.size() - (counts ? 1 : 0));
    const bool is_definite = std::ranges::all_of(steps, &PathStep::is_definite);
    select(steps, term.from_root ? root : item, root, is_definite, list_);
    if (!is_definite) {
      node = &(own_ = Node{.kind = Kind::Array});
    } else if (!list_.empty()) {
      is_absent = list_.front() == nullptr;
      node = is_absent ? &(own_ = Node{.kind = Kind::Null}) : list_.front();
    }
    if (!counts || node == nullptr) return;
    digits_ = std::to_string(size());
    node = node->is_container() ? &(own_ = Node{digits_.data(), static_cast<uint32_t>(digits_.size()), 0, Kind::Number})
                                : nullptr;
  }
  Value(const Value&) = delete;

  bool is(Kind kind) const { return node != nullptr && node->kind == kind; }
  bool has_size() const { return is(Kind::String) || is(Kind::Array) || is(Kind::Object); }
  size_t size() const {
    if (node->is_container()) return node == &own_ ? list_.size() : node->count();
    return std::ranges::count_if(node->text(), [](char byte) { return (byte & 0xC0) != 0x80; });
  }
  bool any(const auto& test) const {
    if (!is(Kind::Array)) return false;
    if (node == &own_) return std::ranges::any_of(list_, test);
    for (const Node* child = node->first(); child != node->next(); child = child->next()) {
      if (test(child)) return true;
    }
    return false;
  }

  const Node* node = nullptr;  // Null where a parent is missing.
  bool is_absent = false;      // Only the last name is missing, which compares as null.

 private:
  std::vector<const Node*> list_;
  Node own_{};
  std::string digits_;
};

// Values of different kinds are unordered, so "1" is not 1.
std::partial_ordering compare(const Node* a, const Node* b) {
  constexpr auto unordered = std::partial_ordering::unordered;
  if (a == nullptr || b == nullptr || a->kind != b->kind) return unordered;
  if (a->kind == Kind::String) return a->text() <=> b->text();
  if (a->kind == Kind::Number) {
    const std::optional<Decimal> x = Decimal::parse(a->text()), y = Decimal::parse(b->text());
    return x && y ? *x <=> *y : unordered;
  }
  bool is_same = a->kind == Kind::Null || (a->is_container() ? a->size == b->size : a->text() == b->text());
  if (a->is_container()) {
    for (const Node *x = a->first(), *y = b->first(); is_same && x != a->next(); x = x->next(), y = y->next()) {
      is_same = y != b->next() && compare(x, y) == 0;
    }
  }
  return is_same ? std::partial_ordering::equivalent : unordered;
}

bool holds(const Value& list, const Node* wanted) {
  return list.any([&](const Node* element) { return compare(element, wanted) == 0; });
}

bool has_all(const Value& list, const Value& wanted) {
  return list.is(Kind::Array) && !wanted.any([&](const Node* element) { return !holds(list, element); });
}

bool has_any(const Value& list, const Value& wanted) {
  return wanted.any([&](const Node* element) { return holds(list, element); });
}

bool contains(const Value& whole, const Value& part) {
  if (whole.is(Kind::String) && part.is(Kind::String))
    return whole.node->text().find(part.node->text()) != std::string_view::npos;
  return holds(whole, part.node);
}

bool is_true(const Value& value) { return value.is(Kind::Boolean) && value.node->text() == "true"; }

struct Comparison {
  std::string_view word;
  bool (*test)(const Value&, const Value&);
};

// Longer words come before those that they start with.
constexpr auto comparisons = std::to_array<Comparison>({
    {"===", [](auto& a, auto& b) { return compare(a.node, b.node) == 0; }},
    {"==", [](auto& a, auto& b) { return compare(a.node, b.node) == 0; }},
    {"!==", [](auto& a, auto& b) { return compare(a.node, b.node) != 0; }},
    {"!=", [](auto& a, auto& b) { return compare(a.node, b.node) != 0; }},
    {"<=", [](auto& a, auto& b) { return !a.is(Kind::Null) && compare(a.node, b.node) <= 0; }},
    {">=", [](auto& a, auto& b) { return !a.is(Kind::Null) && compare(a.node, b.node) >= 0; }},
    {"<", [](auto& a, auto& b) { return compare(a.node, b.node) < 0; }},
    {">", [](auto& a, auto& b) { return compare(a.node, b.node) > 0; }},
    {"in", [](auto& a, auto& b) { return holds(b, a.node); }},
    {"nin", [](auto& a, auto& b) { return !holds(b, a.node); }},
    {"contains", contains},
    {"all", has_all},
    {"subsetof", [](auto& a, auto& b) { return a.is(Kind::Array) && has_all(b, a); }},
    {"anyof", has_any},
    {"noneof", [](auto& a, auto& b) { return a.is(Kind::Array) && !has_any(a, b); }},
    {"size",
     [](auto& a, auto& b) { return a.has_size() && b.is(Kind::Number) && b.node->text() == std::to_string(a.size()); }},
    {"empty", [](auto& a, auto& b) { return a.has_size() && (a.size() == 0) == is_true(b); }},
});

class FilterParser {
 public:
  FilterParser(std::string_view& text, size_t depth) : text_(text), depth_(depth) {}

  FilterPointer alternatives() {
    std::vector<std::vector<FilterPointer>> options;
    do {
      options.emplace_back();
      do {
        options.back().push_back(factor());
      } while (skip("&&"));
    } while (skip("||"));
    return filter_of([options = std::move(options)](const Node& item, const Node& root) {
      return std::ranges::any_of(options, [&](const auto& all) {
        return std::ranges::all_of(all, [&](const FilterPointer& part) { return part->accepts(item, root); });
      });
    });
  }

 private:
  bool skip(std::string_view word) {
    text_.remove_prefix(std::min(text_.size(), text_.find_first_not_of(" \t\r\n")));
    const bool is_there = equals_ignoring_case(text_.substr(0, word.size()), word);
    if (is_there) text_.remove_prefix(word.size());
    return is_there;
  }

  FilterPointer factor() {
    constexpr size_t deepest = 100;
    if (depth_ == deepest) throw invalid("its conditions nest more than {} levels deep", deepest);
    if (skip("!")) {
      return filter_of([inner = FilterParser(text_, depth_ + 1).factor()](const Node& item, const Node& root) {
        return !inner->accepts(item, root);
      });
    }
    if (!skip("(")) return comparison();
    FilterPointer inner = FilterParser(text_, depth_ + 1).alternatives();
    if (!skip(")")) throw expected_in_path("an operator or )", text_);
    return inner;
  }

  FilterPointer comparison() {
    const Term left = term();
    if (skip("=~")) {
      return filter_of([left, regex = pattern()](const Node& item, const Node& root) {
        const Value value(left, item, root);
        return value.is(Kind::String) && regex.find(value.node->text());
      });
    }
    for (const auto& [word, test] : comparisons) {
      if (!skip(word)) continue;
      return filter_of([left, right = term(), test = test](const Node& item, const Node& root) {
        return test(Value(left, item, root), Value(right, item, root));
      });
    }
    if (left.literal) throw expected_in_path("an operator", text_);
    return filter_of([left](const Node& item, const Node& root) {
      const Value value(left, item, root);
      const bool is_list = !std::ranges::all_of(left.path, &PathStep::is_definite) && value.is(Kind::Array);
      return is_list ? value.size() > 0 : value.node != nullptr && !value.is_absent;
    });
  }

  Term term() {
    if (const bool from_root = skip("$"); from_root || skip("@"))
      return {nullptr, take_filter_path(text_, depth_ + 1), from_root};
    const bool is_delimited = text_.find_first_of("'\"[{") == 0;
    const auto literal = std::make_shared<Literal>();
    literal->parser.reset(
        terminated(is_delimited ? text_ : text_.substr(0, text_.find_first_of(" )]&|=!<>")), literal->text));
    try {
      literal->node = &literal->parser.value();
    } catch (...) {
      throw expected_in_path("a value or a path", text_);
    }
    if (!is_delimited && literal->node->kind == Kind::String)
      throw expected_in_path("a path, or text in quotes", text_);
    text_.remove_prefix(literal->parser.position() - literal->text.data());
    return {literal};
  }

  JavaRegex pattern() {
    if (!skip("/")) throw expected_in_path("/pattern/", text_);
    size_t end = 0;
    while (end < text_.size() && text_[end] != '/') end += text_[end] == '\\' ? 2 : 1;
    if (end >= text_.size()) throw expected_in_path("a closing /", text_);
    const std::string source(text_.substr(0, end));
    text_.remove_prefix(end + 1);
    return {skip("i") ? "(?i)" + source : source, JavaRegex::Extent::Whole};
  }

  std::string_view& text_;
  size_t depth_;
};

}  // namespace

std::shared_ptr<const Filter> take_filter(std::string_view& text, size_t depth) {
  return FilterParser(text, depth).alternatives();
}

}  // namespace samovar::json
