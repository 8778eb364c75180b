#pragma once

#include <map>
#include <span>
#include <variant>

#include "formats/xml/tree.hpp"

// XPath 1.0, with lower-case, upper-case and ends-with.
//
// Not libxml2's, for three reasons. Reading in constant memory needs the parsed path (see streaming.hpp), and libxml2
// hides it. Its results are not Kettle's: it prints numbers with 15 digits or an exponent, and cannot match a name
// without a prefix in a default namespace. And it allocates for every node and every evaluation.
namespace samovar::xml {

// In document order, each once.
using NodeSet = std::vector<NodeId>;
using XPathValue = std::variant<NodeSet, std::string, double, bool>;

struct XPath;
struct XPathFunction;

// The reverse axes come last.
enum class Axis {
  Child,
  Attribute,
  Namespace,
  Self,
  Descendant,
  DescendantOrSelf,
  FollowingSibling,
  Following,
  Parent,
  Ancestor,
  AncestorOrSelf,
  PrecedingSibling,
  Preceding,
};

struct XPathStep {
  enum class Test { Name, AnyName, Node, Text, Comment, Instruction };

  Axis axis = Axis::Child;
  Test test = Test::Node;
  std::string name;  // For AnyName, the prefix with its colon, if any.
  std::vector<XPath> predicates;
  bool has_prefix = false;
  std::optional<std::string> name_space;  // What the prefix stands for. Unset: what it does in the document.

  // A name alone, on the child or attribute axis.
  bool is_plain() const { return axis <= Axis::Attribute && test == Test::Name && predicates.empty(); }
};

struct XPath {
  enum class Kind {
    Text,
    Number,
    Variable,
    Call,
    Path,
    Union,
    Negate,
    Or,
    And,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Add,
    Subtract,
    Multiply,
    Divide,
    Modulo
  };

  Kind kind;
  // A path starts from the nodes of its one operand. Without one, it starts at the root or at the context node.
  std::vector<XPath> operands;
  std::vector<XPath> predicates;  // On that operand.
  std::vector<XPathStep> steps;
  bool is_absolute = false;
  std::string text;
  double number = 0;  // Also a variable's index.
  const XPathFunction* function = nullptr;
};

// Namespaces by their prefixes, without colons.
using Prefixes = std::map<std::string, std::string, std::less<>>;

// $0, $1 and so on are the first `variables` variables. Throws an Error that shows where the text goes wrong.
XPath parse_xpath(std::string_view text, size_t variables = 0, const Prefixes& prefixes = {});

// Evaluates paths on one tree, for one thread.
class XPathEvaluator {
 public:
  struct Context {
    NodeId node = 0;
    size_t position = 1, size = 1;
  };

  // With `assumes_default_namespace`, a name without a prefix also matches an element in a default namespace.
  XPathEvaluator(const Tree& tree, bool assumes_default_namespace)
      : tree_(tree), assumes_default_namespace_(assumes_default_namespace) {}

  XPathValue value(const XPath& path, Context context) const;
  // Throws if the path gives no nodes but a value.
  NodeSet nodes(const XPath& path, Context context) const;
  // The first of those.
  std::optional<NodeId> first(const XPath& path, NodeId context) const;
  // As string(), perhaps in `scratch`.
  std::string_view text(const XPath& path, NodeId context, std::string& scratch) const;

  // Whether a node passes a step's test, whatever its axis and predicates.
  bool matches(const XPathStep& step, NodeId node) const;

  std::string to_text(XPathValue value) const;
  double to_number(const XPathValue& value) const;
  static bool to_boolean(const XPathValue& value);

  const Tree& tree() const { return tree_; }
  std::vector<std::string> variables;

 private:
  bool has_name(const XPathStep& step, NodeId node) const;
  NodeId first_plain(std::span<const XPathStep> steps, NodeId from) const;
  void add_axis(const XPathStep& step, NodeId from, NodeSet& found) const;
  void keep_matching(const std::vector<XPath>& predicates, NodeSet& nodes, size_t first) const;
  NodeSet follow(const XPath& path, Context context) const;
  bool compare(XPath::Kind kind, const XPathValue& left, const XPathValue& right) const;

  const Tree& tree_;
  bool assumes_default_namespace_;
};

struct XPathFunction {
  // Position: the context's position or size. OnlyNames: not the text of the nodes that it is given.
  enum class Reads { Values, Position, OnlyNames };
  using Arguments = std::span<XPathValue>;

  std::string_view name;
  size_t fewest, most;  // With 0 and 1, a missing argument is the context node.
  XPathValue (*call)(const XPathEvaluator& evaluator, XPathEvaluator::Context context, Arguments arguments);
  Reads reads = Reads::Values;
  bool gives_number = false;
};

const XPathFunction* find_xpath_function(std::string_view name);
// Throws if the value is no node set.
NodeSet& nodes_in(XPathValue& value);

}  // namespace samovar::xml
