#include "runner/distributed/cut.hpp"

#include <algorithm>
#include <set>
#include <unordered_map>

#include "data/value_text.hpp"

namespace samovar::distributed {
namespace {

using Kind = Exchange::Kind;

class Digest {
 public:
  void add(std::string_view text) { fmt::format_to(std::back_inserter(text_), "{}:{}", text.size(), text); }

  void add(const Expr& value) {
    if (!value) return;
    const auto [known, is_new] = numbers_.emplace(value.get(), numbers_.size());
    add(fmt::format("{} {} {}", known->second, value->name, value->column));
    if (!is_new) return;
    varies_ |= value->purity == Purity::Volatile;
    if (value->kind == ExprNode::Kind::Constant && !value->value.is_null(0)) {
      add(is_stored_as_text(value->type) ? std::string(value->value.view<Text>()[0].view())
                                         : plain_text(value->value, 0));
    }
    for (const Expr& argument : value->arguments) add(argument);
  }

  std::optional<uint64_t> finish() const {
    return varies_ ? std::nullopt : std::optional(std::hash<std::string>()(text_));
  }

 private:
  std::string text_;
  std::unordered_map<const ExprNode*, size_t> numbers_;
  bool varies_ = false;
};

class Cutter {
 public:
  Cutter(const Plan& plan, const CutFacts& facts) : plan_(plan), facts_(facts), home_(plan.nodes.size(), last_stage) {
    cut_.stage_of = home_;
    cut_.reasons.resize(plan.nodes.size());
    for (const StepRecord& step : plan.steps) first_phase_ = std::min(first_phase_, step.phase);
  }

  Cut finish() {
    for (size_t index = 0; index < plan_.nodes.size(); ++index) {
      const Node& node = plan_.nodes[index];
      if (!node.op) continue;
      const bool follows = std::ranges::any_of(node.inputs, [&](PortId in) { return home_[in.node] == last_stage; });
      if (!follows) cut_.reasons[index] = place(index);
      if (home_[index] == last_stage) gather_inputs(index);
    }
    put_in_order();
    return std::move(cut_);
  }

 private:
  std::string obstacle(size_t index, const Shape& shape) const {
    const Node& node = plan_.nodes[index];
    const auto is_rejects = [&](PortId input) {
      return plan_.nodes[input.node].rejects && input.port + 1 == plan_.nodes[input.node].outputs.size();
    };
    const auto* writer = dynamic_cast<const PieceWriter*>(node.op.get());
    const bool may_reject = shape.kind == Shape::Kind::RowWise || shape.kind == Shape::Kind::Source;
    if (node.step->phase != first_phase_) return "it is in a later phase";
    if (std::ranges::any_of(node.inputs, is_rejects)) return "it gets rejected rows, which outlive a failure";
    if (writer != nullptr && !writer->can_join() && !writes_own_parts(node, facts_.writes_parts))
      return writer->can_redirect() ? "it writes one file; see --parts" : "its files depend on all the rows";
    if (shape.kind == Shape::Kind::Whole || (node.rejects && !may_reject)) {
      if (node.op->effects().writes) return "it writes, and must do that once";
      if (!shape.keys.empty() && !shape.keys.front().empty()) return "its input is not proven to be sorted by its key";
      return node.inputs.empty() ? "its rows come from one place" : "it may depend on the rows before";
    }
    const auto known = facts_.obstacles.find(index);
    return known == facts_.obstacles.end() ? "" : known->second;
  }

  // Returns why it could not be given a stage before the last.
  std::string place(size_t index) {
    const Node& node = plan_.nodes[index];
    const Shape shape = shape_of(node);
    if (std::string reason = obstacle(index, shape); !reason.empty()) return reason;
    size_t stage = node.inputs.empty() ? 0 : home_[node.inputs.front().node];
    switch (shape.kind) {
      case Shape::Kind::Source:
        stage = add_stage();
        break;
      case Shape::Kind::InTurn:
        stage = exchange_inputs(index, Kind::InTurn);
        break;
      case Shape::Kind::Sort:
        stage = exchange_inputs(index, Kind::ByRange);
        cut_.range_parts[stage] = shape.keys.front().size();
        break;
      case Shape::Kind::Runs:
      case Shape::Kind::Merge:
        if (!align_inputs(node, shape.sorted_parts)) return "its rows are not divided by its key";
        break;
      case Shape::Kind::Lookup:
        if (sends_table_to_all(index)) break;
        [[fallthrough]];
      case Shape::Kind::Keyed:
        cut_.stage_of[index] = exchange_inputs(index, Kind::ByHash);
        home_[index] = add_stage();
        cut_.exchanges.push_back({Kind::Back, {index, 0}, cut_.stage_of[index], home_[index], index});
        return "";
      default:
        break;
    }
    cut_.stage_of[index] = home_[index] = stage;
    if (dynamic_cast<const PieceWriter*>(node.op.get()) != nullptr)
      cut_.exchanges.push_back({Kind::Pieces, {index, 0}, stage, last_stage, index});
    return "";
  }

  size_t add_stage() {
    cut_.range_parts.push_back(0);
    return cut_.stages() - 1;
  }

  void add_exchange(Kind kind, size_t index, size_t input, size_t to_stage) {
    const PortId from = plan_.nodes[index].inputs[input];
    cut_.exchanges.push_back({kind, from, home_[from.node], to_stage, index, input});
  }

  size_t exchange_inputs(size_t index, Kind kind) {
    const size_t stage = add_stage();
    for (size_t input = 0; input < plan_.nodes[index].inputs.size(); ++input) add_exchange(kind, index, input, stage);
    return stage;
  }

  void gather_inputs(size_t index) {
    const std::vector<PortId>& inputs = plan_.nodes[index].inputs;
    for (size_t input = 0; input < inputs.size(); ++input) {
      const PortId from = inputs[input];
      if (home_[from.node] != last_stage && gathered_.emplace(from.node, from.port).second)
        add_exchange(Kind::ToLast, index, input, last_stage);
    }
  }

  // With the stage itself.
  std::set<size_t> stages_before(size_t stage) const {
    std::set<size_t> all{stage};
    for (size_t size = 0; std::exchange(size, all.size()) != all.size();) {
      for (const Exchange& exchange : cut_.exchanges) {
        if (all.contains(exchange.to_stage)) all.insert(exchange.from_stage);
      }
    }
    return all;
  }

  bool sends_table_to_all(size_t index) {
    const std::vector<PortId>& inputs = plan_.nodes[index].inputs;
    const size_t main = home_[inputs[0].node];
    const std::set<size_t> before = stages_before(home_[inputs[1].node]);
    uint64_t bytes = 0;
    for (const auto& [source, size] : facts_.source_bytes) bytes += before.contains(home_[source]) ? size : 0;
    if (before.contains(main) || bytes > facts_.most_table_bytes) return false;
    add_exchange(Kind::ToAll, index, 1, main);
    return true;
  }

  // A proven order comes from the sort that starts its stage. Rows that agree in its first parts then share a task, if
  // only those parts decide the task. The sorts of a merge become one stage, and so share their ranges.
  bool align_inputs(const Node& node, size_t parts) {
    const size_t left = home_[node.inputs.front().node], right = home_[node.inputs.back().node];
    parts = std::min({parts, cut_.range_parts[left], cut_.range_parts[right]});
    if (parts == 0) return false;
    if (left != right) {
      if (stages_before(left).contains(right) || stages_before(right).contains(left)) return false;
      if (!have_like_keys(left, right, parts)) return false;
      renumber([&](size_t stage) { return stage == right ? left : stage; });
    }
    cut_.range_parts[left] = parts;
    return true;
  }

  bool have_like_keys(size_t left, size_t right, size_t parts) const {
    const auto key_of_stage = [&](size_t stage) {
      const auto deals = [&](const Exchange& each) { return each.to_stage == stage && each.kind == Kind::ByRange; };
      Key key = shape_of(plan_.nodes[std::ranges::find_if(cut_.exchanges, deals)->node]).keys.front();
      key.resize(parts);
      return key;
    };
    return std::ranges::equal(key_of_stage(left), key_of_stage(right), [](const KeyPart& a, const KeyPart& b) {
      const bool is_text = a.value->type == Type::String;
      return a.value->type == b.value->type &&
             (is_text ? a.ordering == b.ordering : a.ordering.descending == b.ordering.descending);
    });
  }

  void renumber(const std::function<size_t(size_t)>& number_of) {
    const auto change = [&](size_t& stage) { stage = stage == last_stage ? stage : number_of(stage); };
    std::ranges::for_each(home_, change);
    std::ranges::for_each(cut_.stage_of, change);
    for (Exchange& exchange : cut_.exchanges) {
      change(exchange.from_stage);
      change(exchange.to_stage);
    }
  }

  // A stage has more stages before it than any of those has.
  void put_in_order() {
    std::set<std::pair<size_t, size_t>> order;
    for (const auto* stages : {&home_, &cut_.stage_of}) {
      for (const size_t stage : std::set(stages->begin(), stages->end())) {
        if (stage != last_stage) order.emplace(stages_before(stage).size(), stage);
      }
    }
    std::vector<size_t> numbers(cut_.stages()), range_parts;
    for (const auto& [depth, stage] : order) {
      numbers[stage] = range_parts.size();
      range_parts.push_back(cut_.range_parts[stage]);
    }
    renumber([&](size_t stage) { return numbers[stage]; });
    cut_.range_parts = std::move(range_parts);
  }

  const Plan& plan_;
  const CutFacts& facts_;
  Cut cut_;
  std::vector<size_t> home_;  // By node: the stage that has its outputs.
  std::set<std::pair<size_t, size_t>> gathered_;
  int first_phase_ = INT32_MAX;
};

template <class Test>
std::optional<size_t> find_exchange(const Cut& cut, const Test& test) {
  const auto found = std::ranges::find_if(cut.exchanges, test);
  return found == cut.exchanges.end() ? std::nullopt : std::optional<size_t>(found - cut.exchanges.begin());
}

}  // namespace

std::optional<size_t> Cut::exchange_into(size_t node, size_t input) const {
  return find_exchange(*this, [&](const Exchange& each) {
    return each.node == node && each.input == input && each.kind != Kind::Back && each.to_stage != last_stage;
  });
}

std::optional<size_t> Cut::exchange_of(Kind kind, size_t from_node) const {
  return find_exchange(*this, [&](const Exchange& each) { return each.kind == kind && each.from.node == from_node; });
}

Shape shape_of(const Node& node) {
  const auto* shaped = dynamic_cast<const Shaped*>(node.op.get());
  return shaped == nullptr ? Shape() : shaped->shape();
}

std::optional<uint64_t> digest_of(const Node& node) {
  const Shape shape = shape_of(node);
  Digest digest;
  for (const Expr& value : shape.computed) digest.add(value);
  for (const Key& key : shape.keys) {
    for (const KeyPart& part : key) digest.add(part.value);
  }
  for (const Node::Port& port : node.outputs) {
    for (ColumnIndex i = 0; i < port.schema.size(); ++i) {
      const Field& field = port.schema[i];
      digest.add(fmt::format("{} {} {} {}", field.name, type_name(field.storage()), field.format.mask, port.wanted[i]));
    }
  }
  return digest.finish();
}

bool writes_own_parts(const Node& node, bool are_parts_wanted) {
  const auto* writer = dynamic_cast<const PieceWriter*>(node.op.get());
  if (!are_parts_wanted || writer == nullptr || !writer->can_redirect()) return false;
  const std::string path = node.op->effects().files_written.front();
  return is_local(path) && !path.starts_with("/dev/");
}

Cut cut_plan(const Plan& plan, const CutFacts& facts) { return Cutter(plan, facts).finish(); }

}  // namespace samovar::distributed
