#include <algorithm>
#include <climits>

#include "base/strings.hpp"
#include "clover/ctl/checker.hpp"

// The part of Checker that picks a function by its name and its arguments.
namespace samovar::clover::ctl {
namespace {

struct Parameter {
  char letter, nulls = ' ';
};

// See Builtin.
struct Signature {
  explicit Signature(const Builtin& builtin) : builtin(&builtin), result(builtin.signature.back()) {
    const std::string_view text = builtin.signature;
    for (const char c : text.substr(text.find('(') + 1, text.size() - text.find('(') - 3)) {
      if (c == '?' || c == '!') {
        parameters.back().nulls = c;
      } else if (c == ';' || c == '*') {
        (c == ';' ? fewest : most) = c == ';' ? parameters.size() : SIZE_MAX;
      } else {
        parameters.push_back({c});
      }
    }
    fewest = std::min(fewest, parameters.size());
    most = std::max(most, parameters.size());
  }

  const Parameter& at(size_t index) const { return parameters[std::min(index, parameters.size() - 1)]; }

  const Builtin* builtin;
  char result;
  std::vector<Parameter> parameters;
  size_t fewest = SIZE_MAX, most = 0;
};

// By name in small letters, in the order of the tables.
using Signatures = std::multimap<std::string, Signature, std::less<>>;

Signatures signatures_of(char language) {
  Signatures all;
  for (const auto group : {operator_functions, string_functions, pattern_functions, number_functions, date_functions,
                           conversion_functions, byte_functions, container_functions, record_functions,
                           random_functions, surrounding_functions, sound_functions, document_functions}) {
    for (const Builtin& builtin : group()) {
      const size_t start = builtin.signature.find(' ') + 1;
      if (builtin.signature.find(language) >= start) continue;
      for (const std::string& name : split(builtin.signature.substr(start, builtin.signature.find('(') - start), "|"))
        all.emplace(fold_case(name), builtin);
    }
  }
  return all;
}

const Signatures& signatures(bool is_tl) {
  static const std::array all{signatures_of('2'), signatures_of('1')};
  return all[is_tl ? 1 : 0];
}

// `first` is the first argument's type.
ScriptType type_for(char letter, const ScriptType& first) {
  if (letter == '=') return first;
  if (letter == 'E' || letter == 'K') return letter == 'E' ? first.item() : first.key();
  if (letter == 'e' || letter == 'k') return {Kind::List, {letter == 'e' ? first.item() : first.key()}};
  if (letter == 'S') return {Kind::List, {{Kind::String}}};
  const size_t kind = std::string_view("-ilndsbtyLMRuv").find(letter);
  return {kind == std::string_view::npos ? Kind::Any : static_cast<Kind>(kind)};
}

ScriptType result_of(const Signature& signature, const std::vector<Node>& arguments) {
  if (signature.result == 'm') {
    const ScriptType& values = arguments[1].type;
    return {Kind::Map, {values.kind == Kind::List ? values.item() : values, arguments[0].type.item()}};
  }
  if (signature.result != 'u' || signature.builtin->name() == "as symbol")
    return type_for(signature.result, arguments.empty() ? ScriptType() : arguments[0].type);
  if (arguments.size() < 2) return {Kind::Integer};
  return {arguments[1].op == Op::Constant ? kind_named(symbols.at(arguments[1].value.whole)).value_or(Kind::Any)
                                          : Kind::Any};
}

std::string describe(const std::vector<Node>& arguments) {
  std::vector<std::string> names;
  for (const Node& argument : arguments) names.push_back(argument.type.name());
  return "(" + join(names, ", ") + ")";
}

// Functions of Clover that are not here.
bool is_left_out(std::string_view name) {
  constexpr std::array names{"getFieldProperties",           "getRecordProperties",
                             "getMappedSourceFields",        "getMappedTargetFields",
                             "isSourceFieldMapped",          "isTargetFieldMapped",
                             "getSubgraphInputPortsCount",   "getSubgraphOutputPortsCount",
                             "isSubgraphInputPortConnected", "isSubgraphOutputPortConnected"};
  return std::ranges::count(names, name) > 0;
}

}  // namespace

Node Checker::call_with(const Builtin& builtin, std::shared_ptr<void> data, ScriptType type,
                        std::vector<Node> arguments) {
  // In `a + a++`, the first a keeps its value.
  for (size_t i = arguments.size(), changes = 0; i-- > 0;) {
    if (changes > 0 && arguments[i].op != Op::Constant && arguments[i].op != Op::Call)
      arguments[i] = call_builtin("as it is", nodes(std::move(arguments[i])));
    changes += arguments[i].changes_variables ? 1 : 0;
  }
  Node node = make(Op::Call, std::move(type), std::move(arguments));
  node.builtin = &builtin;
  node.nulls.assign(node.parts.size(), '?');
  node.data = std::move(data);
  node.site = program_.sites++;
  node.changes_variables |= builtin.changes_argument();
  return node;
}

Node Checker::call_builtin(std::string_view name, std::vector<Node> arguments) {
  const auto [first, last] = signatures(is_tl()).equal_range(fold_case(name));
  if (first == last) {
    if (is_left_out(name)) throw unsupported("the function {} is not supported", name);
    std::vector<std::string> known;
    for (const auto& [key, signature] : signatures(is_tl())) known.push_back(key);
    for (const Function& function : program_.functions) known.push_back(function.name);
    throw invalid("there is no function {}.{}", shown(name), suggestion(name, known));
  }
  const ScriptType leading = arguments.empty() ? ScriptType() : arguments[0].type;
  const auto cost_of = [&](const Signature& signature) {
    if (arguments.size() < signature.fewest || arguments.size() > signature.most) return INT_MAX;
    int sum = 0;
    for (size_t i = 0; i < arguments.size(); ++i) {
      const ScriptType& type = arguments[i].type;
      const char letter = signature.at(i).letter;
      const std::optional<int> cost =
          distance(type, letter != '#' ? type_for(letter, leading)
                                       : ScriptType{is_numeric(type.kind) ? type.kind : Kind::Integer});
      if (!cost) return INT_MAX;
      sum += *cost;
    }
    return sum;
  };
  const Signature& best = std::min_element(first, last, [&](const auto& a, const auto& b) {
                            return cost_of(a.second) < cost_of(b.second);
                          })->second;
  if (cost_of(best) == INT_MAX) throw invalid("{} cannot take {}", name, describe(arguments));

  Kind widest = Kind::Integer;
  for (size_t i = 0; i < arguments.size(); ++i) {
    if (best.at(i).letter == '#' && is_numeric(arguments[i].type.kind))
      widest = std::max(widest, arguments[i].type.kind);
  }
  std::string nulls;
  for (size_t i = 0; i < arguments.size(); ++i) {
    Node& argument = arguments[i];
    nulls += best.at(i).nulls;
    if (best.at(i).letter != '#') {
      argument = converted(std::move(argument), type_for(best.at(i).letter, leading));
    } else if (!is_tl()) {
      argument = converted(std::move(argument), {widest});
    } else if (argument.type.kind == Kind::Any) {
      argument = call_builtin("as any number", nodes(std::move(argument)));
    }
  }
  if (best.builtin->changes_argument() && arguments[0].data) require_writable(arguments[0]);
  ScriptType result = result_of(best, arguments);
  Node node = call_with(*best.builtin, nullptr, std::move(result), std::move(arguments));
  node.nulls = std::move(nulls);
  return node;
}

std::optional<Node> Checker::invoke(std::string_view name, std::vector<Node>& arguments) {
  const Function* best = nullptr;
  int lowest = INT_MAX;
  bool is_own = false;
  for (const Function& function : program_.functions) {
    is_own |= function.name == name;
    if (function.name != name || function.parameters.size() != arguments.size()) continue;
    int64_t cost = 0;
    for (size_t i = 0; i < arguments.size(); ++i)
      cost += distance(arguments[i].type, function.parameters[i]).value_or(INT_MAX);
    if (cost < lowest) std::tie(best, lowest) = std::pair(&function, static_cast<int>(cost));
  }
  if (best == nullptr && is_own && !signatures(is_tl()).contains(fold_case(name)))
    throw invalid("{} cannot take {}", name, describe(arguments));
  if (best == nullptr) return std::nullopt;
  for (size_t i = 0; i < arguments.size(); ++i) arguments[i] = converted(std::move(arguments[i]), best->parameters[i]);
  Node node = make(Op::Invoke, best->result, std::move(arguments));
  node.function = best;
  return node;
}

// Functions that compute only some of their arguments, or assign one.
std::optional<Node> Checker::special_call(std::string_view name, std::vector<Node>& arguments) {
  const size_t count = arguments.size();
  const auto take = [&](size_t index) { return std::move(arguments[index]); };
  if (name == "iif" && count == 3) return choose(take(0), take(1), take(2));
  if (name == "nvl2" && count == 3) return choose(call_builtin("isnull", nodes(take(0))), take(2), take(1));
  if (name == "nvl" && count == 2) {
    Node kept = hidden_variable(arguments[0].type);
    Node test = call_builtin("isnull", nodes(make(Op::Assign, kept.type, nodes(kept, take(0)))));
    return choose(std::move(test), take(1), std::move(kept));
  }
  if (name == "iif" || name == "nvl" || name == "nvl2") throw invalid("{} cannot take {}", name, describe(arguments));
  if (is_tl()) return std::nullopt;
  if (name == "copyByName" && count == 2 && program_.is_port(arguments[0])) return copy_fields(take(0), take(1));
  if (name == "in" && count == 2) {
    const ScriptType& all = arguments[1].type;
    arguments[0] = converted(take(0), all.kind == Kind::Map ? all.key() : all.item());
  }
  if ((name == "trunc" || name == "truncDate") && count == 1 && arguments[0].op == Op::Variable) {
    Node variable = arguments[0];
    return assign(std::move(variable), call_builtin(name, std::move(arguments)));
  }
  return std::nullopt;
}

Node Checker::call(std::string_view name, std::vector<Node> arguments) {
  if (std::optional<Node> node = invoke(name, arguments)) return *std::move(node);
  if (std::optional<Node> node = special_call(name, arguments)) return *std::move(node);
  return call_builtin(name, std::move(arguments));
}

}  // namespace samovar::clover::ctl
