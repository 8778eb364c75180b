#include "formats/xml/streaming.hpp"

#include <algorithm>

#include "base/strings.hpp"

namespace samovar::xml {
namespace {

using Kind = XPath::Kind;

// Heights count levels above the context node. A path's reach is the height of the highest node whose content it reads.
constexpr int nothing = -100'000, everything = 100'000;

int reach(const XPath& path, bool reads_text = true);

struct Walk {
  int height = 0, highest = nothing;
  bool went_up = false;

  void take(const XPathStep& step) {
    went_up |= step.axis >= Axis::FollowingSibling;
    switch (step.axis) {
      case Axis::Self:
        break;
      case Axis::Attribute:
      case Axis::Namespace:
        --height;
        break;
      case Axis::Child:
      case Axis::Descendant:
        highest = std::max(highest, height--);
        break;
      case Axis::DescendantOrSelf:
        highest = std::max(highest, height);
        break;
      case Axis::Parent:
        ++height;
        break;
      case Axis::FollowingSibling:
      case Axis::PrecedingSibling:
        highest = std::max(highest, height + 1);
        break;
      case Axis::Ancestor:
      case Axis::AncestorOrSelf:
        height = everything / 2;
        break;
      default:
        highest = everything;
    }
    for (const XPath& predicate : step.predicates) read(reach(predicate));
  }
  void read(int relative) {
    if (relative > nothing) highest = std::min(everything, std::max(highest, height + relative));
  }
};

int reach(const XPath& path, bool reads_text) {
  const bool passes_text = path.kind != Kind::Call || path.function->reads != XPathFunction::Reads::OnlyNames;
  int highest = nothing;
  for (const XPath& operand : path.operands) highest = std::max(highest, reach(operand, passes_text));
  if (path.kind != Kind::Path) return highest;
  if (!path.operands.empty()) return everything;
  std::span steps = path.steps;
  Walk walk;
  if (path.is_absolute) {
    // The top element's start tag is always there.
    if (steps.empty() || !steps.front().is_plain()) return everything;
    walk.height = everything / 2;
    steps = steps.subspan(1);
  }
  for (const XPathStep& step : steps) walk.take(step);
  if (reads_text && (steps.empty() || steps.back().axis != Axis::Attribute)) walk.read(0);
  return walk.highest;
}

bool reads_position(const XPath& path) {
  return (path.kind == Kind::Call && path.function->reads == XPathFunction::Reads::Position) ||
         std::ranges::any_of(path.operands, reads_position);
}

bool is_positional(const XPath& predicate) {
  const Kind kind = predicate.kind;
  return kind == Kind::Number || kind == Kind::Negate || kind >= Kind::Add ||
         (kind == Kind::Call && predicate.function->gives_number) || reads_position(predicate);
}

bool selects_elements(const XPathStep& step, Axis axis) {
  return step.axis == axis && step.test <= XPathStep::Test::AnyName;
}

XPathStep test_of(const XPathStep& step) {
  return {Axis::Child, step.test, step.name, {}, step.has_prefix, step.name_space};
}

}  // namespace

Pieces smallest_pieces(const XPath& loop, std::span<const XPath> fields) {
  if (loop.kind != Kind::Path || !loop.operands.empty() || loop.steps.empty()) return {};
  // Here heights are below the root, so they are negative.
  Walk walk;
  size_t leading = 0;
  for (const XPathStep& step : loop.steps) {
    const bool leads = &step == &loop.steps[leading] && (selects_elements(step, Axis::Child) ||
                                                         (leading == 0 && selects_elements(step, Axis::Descendant)));
    const int before = walk.highest;
    walk.take(step);
    if (!leads || std::ranges::any_of(step.predicates, is_positional)) continue;
    ++leading;
    walk.highest = before;
    for (const XPath& predicate : step.predicates) walk.read(reach(predicate));
  }
  if (walk.went_up) return {};
  for (const XPath& field : fields) walk.read(reach(field));

  const int depth = std::min(static_cast<int>(leading), -walk.highest);
  if (depth <= 0) return {};
  if (loop.steps.front().axis == Axis::Descendant) return {{test_of(loop.steps.front())}, true};
  Pieces pieces;
  for (const XPathStep& step : std::span(loop.steps).first(depth)) pieces.steps.push_back(test_of(step));
  pieces.are_rows = pieces.steps.size() == loop.steps.size() &&
                    std::ranges::all_of(loop.steps, [](const XPathStep& step) { return step.predicates.empty(); });
  return pieces;
}

void LoopReader::read(const std::function<void()>& parse) {
  tree_.clear();
  depth_ = matched_ = piece_ = 0;
  parse();
  if (pieces_.steps.empty()) visit_all();
}

bool LoopReader::fits(const XPathStep& step, NodeId element) const {
  return !pieces_.ignores_prefixes ? evaluator_.matches(step, element) : local_part(tree_.name(element)) == step.name;
}

void LoopReader::start_element(const char* name, const char** attributes) {
  if (piece_ == 0 && pieces_.keeps_surroundings) drop_blank_text();
  tree_.start_element(name, attributes);
  if (piece_ != 0) return;
  const NodeId element = tree_.open_element();
  saw_default_namespace_ |= tree_.has_default_namespace(element);
  const bool may_match = matched_ < pieces_.steps.size() && (pieces_.at_any_depth || matched_ == depth_);
  ++depth_;
  if (may_match && fits(pieces_.steps[matched_], element) && ++matched_ == pieces_.steps.size()) piece_ = element;
}

// Between pieces it would pile up.
void LoopReader::drop_blank_text() {
  const NodeId last = tree_.size() - 1;
  if (last == after_piece_ && tree_.kind(last) == NodeKind::Text && trimmed(tree_.value(last)).empty())
    tree_.drop_from(last);
}

void LoopReader::end_element() {
  const NodeId element = tree_.open_element();
  tree_.end_element();
  if (piece_ != 0 && element != piece_) return;
  const bool is_piece = std::exchange(piece_, 0) != 0;
  --depth_;
  matched_ = pieces_.at_any_depth ? 0 : std::min(matched_, depth_);
  if (is_piece && pieces_.are_rows) {
    visit_(element);
  } else if (is_piece) {
    visit_all();
  }
  if (is_piece) after_piece_ = element;
  if (is_piece || !keeps()) tree_.drop_from(element);
}

void LoopReader::text(std::string_view piece) {
  if (keeps()) tree_.text(piece);
}

void LoopReader::cdata(bool starts) {
  if (keeps()) tree_.cdata(starts);
}

void LoopReader::comment(std::string_view text) {
  if (keeps()) tree_.comment(text);
}

void LoopReader::instruction(std::string_view target, std::string_view data) {
  if (keeps()) tree_.instruction(target, data);
}

void LoopReader::visit_all() {
  for (const NodeId node : evaluator_.nodes(loop_, {})) visit_(node);
}

}  // namespace samovar::xml
