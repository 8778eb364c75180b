#include "clover/ctl/vectoriser.hpp"

#include <algorithm>
#include <unordered_set>

#include "clover/ctl/interpreter.hpp"
#include "clover/ctl/records.hpp"
#include "clover/values.hpp"
#include "expr/functions/logic.hpp"

// The function is run once on symbols. Each statement works on the rows that are active there, and an assignment
// chooses between the new value and the old.
namespace samovar::clover::ctl {
namespace {

struct NeedsInterpreter {};

// A value that is known now, or else a column.
struct Term {
  Kind kind = Kind::Null, items = Kind::Null;  // As for load_value.
  Value known;
  Expr column;
  const FieldMetadata* source = nullptr;  // The input field, if it is just that.
  bool is_set = true;                     // False where it may be left from an earlier row.
};

Term known_term(const Value& value) { return {value.kind, value.kind, value}; }

Expr column_of(const Term& term, Kind kind) {
  if (term.column) return term.column;
  if (kind > Kind::Map || is_collection(term.kind)) throw NeedsInterpreter();
  return constant(constant_of(term.known, kind, kind));
}

// A set of rows. Null is all of them.
using Rows = Expr;

const Rows& no_rows() {
  static const Rows none = fn::boolean(false);
  return none;
}

Rows rows_in_both(const Rows& a, const Rows& b) {
  if (a == no_rows() || b == no_rows()) return no_rows();
  if (!a || !b) return a ? a : b;
  return b->may_fail ? choose(a, b, no_rows()) : fn::both(a, b);
}

Rows rows_in_either(const Rows& a, const Rows& b) {
  if (a == no_rows() || b == no_rows()) return a == no_rows() ? b : a;
  if (!a || !b) return nullptr;
  return b->may_fail ? choose(a, fn::boolean(true), b) : fn::either(a, b);
}

Rows other_rows(const Rows& rows) { return !rows ? no_rows() : rows == no_rows() ? nullptr : fn::is_false(rows); }

// Fails the first of these rows where the value is null.
Expr null_check(const Rows& rows, const Expr& value) {
  return call("not_null", Type::Boolean, Purity::Partial, {rows ? rows : fn::boolean(true), value},
              [](std::span<const Column> arguments, size_t count, RowErrors& errors) {
                const ColumnView<bool> is_active = arguments[0].view<bool>();
                for (size_t row = 0; arguments[1].may_have_nulls() && row < count && errors.empty(); ++row) {
                  if (is_active[row] && arguments[1].is_null(row)) errors.add(row, "null");
                }
                return arguments[0];
              });
}

using RowFunction = std::function<void(const Call&)>;

// Calls a function of one row for each row of the columns.
Expr each_row(std::string name, const std::vector<Term>& terms, Kind kind, Kind items, const Environment& environment,
              const RowFunction& function) {
  std::vector<Expr> columns;
  for (const Term& term : terms) {
    if (term.column) columns.push_back(term.column);
  }
  const auto kernel = [=, &environment](std::span<const Column> arguments, size_t rows, RowErrors& errors) {
    std::vector<Value> values(arguments.size());
    std::vector<Kind> kinds;
    std::vector<const Value*> all;
    for (const Term& term : terms) {
      all.push_back(term.column ? &values[kinds.size()] : &term.known);
      if (term.column) kinds.push_back(term.items);
    }
    Value result;
    Site site;
    Shared shared;
    const Call call{all, result, kind, site, shared, environment, nullptr};
    ValueWriter out(kind, items, rows);
    for (size_t row = 0; row < rows; ++row) {
      try {
        for (size_t i = 0; i < values.size(); ++i) load_value(arguments[i], row, kinds[i], values[i]);
        if (errors.empty()) function(call);
      } catch (Error& error) {
        errors.add(row, std::move(error.message));
      }
      if (!errors.empty()) result.kind = Kind::Null;
      out.set(row, result);
    }
    return out.finish();
  };
  return call(std::move(name), column_type(kind), Purity::Partial, std::move(columns), kernel);
}

class Vectoriser {
 public:
  Vectoriser(const Program& program, const std::vector<Value>& globals, const Schema& rows, bool resets_outputs)
      : program_(program) {
    ColumnIndex column = 0;
    for (size_t slot = 0; slot < globals.size(); ++slot) {
      const bool is_input = slot < program.ports.inputs.size(),
                 is_port = slot < program.output_slot(program.ports.outputs.size());
      starts_.push_back(variables_.size());
      if (!is_port) variables_.emplace_back(known_term(globals[slot])).is_set = !program.varies[slot];
      for (size_t i = 0; is_port && !globals[slot].is_null() && i < globals[slot].collection->items.size(); ++i) {
        const FieldMetadata& field = globals[slot].collection->metadata->fields[i];
        variables_.push_back(is_input ? Term{kind_of(field), item_kind(field), {}, column_at(rows, column++), &field}
                                      : known_term(globals[slot].collection->items[i]));
        variables_.back().is_set = is_input || resets_outputs;
      }
    }
    was_assigned_.resize(variables_.size());
  }

  ColumnPlan plan(const Function& function) {
    // The message and the stack trace of a function such as transformOnError.
    const Term text{Kind::String, Kind::String, {}, constant_text_of("")};
    const Term result = invoke(function, std::vector(function.parameters.size(), text));
    ColumnPlan plan{.steps = std::move(steps_), .result = column_of(result, result.kind)};
    for (size_t port = 0; port < program_.ports.outputs.size(); ++port) {
      std::vector<Expr>& fields = plan.outputs.emplace_back();
      const Metadata* metadata = program_.ports.outputs[port];
      for (size_t i = 0; metadata != nullptr && i < metadata->fields.size(); ++i) {
        const size_t place = starts_[program_.output_slot(port)] + i;
        if (!variables_[place].is_set && was_assigned_[place]) throw NeedsInterpreter();
        fields.push_back(column_of(variables_[place], kind_of(metadata->fields[i])));
      }
    }
    return plan;
  }

 private:
  struct Frame {
    std::vector<Term> slots;
    Term result;
    Rows broken = no_rows();  // Those that left the innermost switch.
    std::optional<std::vector<bool>> set_at_returns;
  };

  // The value on the active rows, and null on the others if it may fail there.
  Expr guarded(const Expr& value) {
    if (!value->may_fail) return value;
    if (value->kind == ExprNode::Kind::Call && value->name == "not_null") return required(guarded(value->arguments[0]));
    return step(active_ && may_fail_anew(value) ? choose(active_, value, null_of(value->type)) : value);
  }

  // The check stands apart, so that what is computed from the value needs no selection of rows.
  Expr required(const Expr& value) {
    step(null_check(active_, value));
    return value;
  }

  // It is computed once for the whole batch.
  Expr step(const Expr& value) {
    if (computed_.insert(value).second) steps_.push_back(value);
    return value;
  }

  bool may_fail_anew(const Expr& value) const {
    if (!value->may_fail || computed_.contains(value)) return false;
    return value->purity != Purity::Total ||
           std::ranges::any_of(value->arguments, [this](const Expr& part) { return may_fail_anew(part); });
  }

  Term selected(const Rows& rows, const Term& value, const Term& old) {
    if (!rows || rows == no_rows()) return rows ? old : value;
    const Term& typed = value.kind == Kind::Null ? old : value;
    if (old.kind != Kind::Null && (old.kind != typed.kind || old.items != typed.items)) throw NeedsInterpreter();
    if (typed.kind == Kind::Null) return {};
    return {typed.kind, typed.items, {}, step(choose(rows, column_of(value, typed.kind), column_of(old, typed.kind)))};
  }

  Rows rows_where(const Node& condition) {
    const Term test = evaluate(condition);
    if (test.column) return step(required(test.column));
    if (test.known.is_null()) throw NeedsInterpreter();
    return test.known.whole != 0 ? nullptr : no_rows();
  }

  size_t global_place(const Node& node) const {
    if (node.op == Op::Field && program_.is_port(node.parts[0])) return starts_[node.parts[0].slot] + node.slot;
    if (node.op != Op::Variable || program_.is_port(node)) throw NeedsInterpreter();
    return starts_[node.slot];
  }

  Term evaluate(const Node& node) {
    constexpr size_t most_nodes = 50'000;
    if (++nodes_ > most_nodes) throw NeedsInterpreter();
    if (node.op == Op::Constant) return known_term(node.value);
    if (node.op == Op::Variable && !node.is_global) return frame_->slots[node.slot];
    if (node.op == Op::Assign) return assign(node);
    if (node.op == Op::Choose) return choice(node);
    if (node.op == Op::Variable || node.op == Op::Field) {
      if (!variables_[global_place(node)].is_set) throw NeedsInterpreter();
      return variables_[global_place(node)];
    }
    std::vector<Term> arguments;
    for (const Node& part : node.op == Op::Otherwise ? throw NeedsInterpreter() : node.parts)
      arguments.push_back(evaluate(part));
    if (node.op == Op::Invoke) return invoke(*node.function, std::move(arguments));
    if (node.op == Op::Item) return item(node, arguments);
    return node.op == Op::Call ? call_builtin(node, arguments) : Term();
  }

  Term on_each_row(std::string_view name, const std::vector<Term>& arguments, Kind kind, Kind items,
                   const RowFunction& function) {
    if (kind > Kind::Map || items > Kind::Bytes) throw NeedsInterpreter();
    return {
        kind, items, {}, guarded(each_row(std::string(name), arguments, kind, items, program_.environment, function))};
  }

  // A function of known values is called now, unless it fails.
  std::optional<Term> folded(const std::vector<Term>& arguments, Kind kind, const RowFunction& function) const {
    std::vector<const Value*> values;
    for (const Term& term : arguments) values.push_back(&term.known);
    if (arguments.empty() || std::ranges::any_of(arguments, [](const Term& term) { return term.column != nullptr; }))
      return std::nullopt;
    Value result;
    Site site;
    Shared shared;
    try {
      function({values, result, kind, site, shared, program_.environment, nullptr});
    } catch (const Error&) {
      return std::nullopt;
    }
    return known_term(result);
  }

  Term call_builtin(const Node& node, const std::vector<Term>& arguments) {
    const Builtin& builtin = *node.builtin;
    if (builtin.has_effect() || builtin.changes_argument()) throw NeedsInterpreter();
    const bool follows_first = builtin.signature.ends_with('=') && !arguments.empty();
    const Kind kind = node.type.kind == Kind::Void                   ? Kind::Boolean
                      : node.type.kind == Kind::Any && follows_first ? arguments[0].kind
                                                                     : node.type.kind;
    const Kind items = is_collection(kind) ? node.type.item().kind : kind;
    const RowFunction function = [&node](const Call& call) { apply(*node.builtin, node.nulls, call); };
    if (std::optional<Term> known = folded(arguments, kind, function)) return *std::move(known);
    if (kind == Kind::Map && node.type.key().kind != Kind::String) throw NeedsInterpreter();
    const auto is_plain = [](const Term& term) { return term.kind != Kind::Null && term.kind < Kind::List; };
    if (builtin.on_columns != nullptr && std::ranges::all_of(arguments, is_plain)) {
      ColumnCall columns{.environment = program_.environment};
      for (size_t i = 0; i < arguments.size(); ++i) {
        const Expr column = column_of(arguments[i], arguments[i].kind);
        columns.arguments.push_back(node.nulls[i] == ' ' && arguments[i].column ? required(column) : column);
        columns.kinds.push_back(arguments[i].kind);
      }
      if (const Expr column = builtin.on_columns(columns)) return {kind, items, {}, guarded(column)};
    }
    return on_each_row(builtin.name(), arguments, kind, items, function);
  }

  Term item(const Node& node, const std::vector<Term>& arguments) {
    if (arguments.size() != 2 || (arguments[0].kind != Kind::List && arguments[0].kind != Kind::Map))
      throw NeedsInterpreter();
    return on_each_row("item", arguments, node.type.kind, node.type.kind, [](const Call& call) {
      if (!call.has(0)) throw invalid("null");
      call.result.share(item_of(call[0], call[1]));
    });
  }

  Term fitted(const FieldMetadata& field, const Term& value) {
    const Environment& environment = program_.environment;
    const Kind kind = kind_of(field);
    const FieldMetadata* from = value.source;
    if (from != nullptr && value.kind != kind && kind == Kind::String)
      return {kind, kind, {}, guarded(format_value(value.column, *from, environment.settings))};
    const bool stays = from != nullptr && value.items == item_kind(field) && from->scale == field.scale &&
                       from->length <= field.length;
    if (value.kind == kind && stays && field.nullable) return value;
    const RowFunction function = [&field](const Call& call) {
      fit_into(field, call[0], call.result, call.environment);
    };
    if (std::optional<Term> known = folded({value}, kind, function)) return *std::move(known);
    const bool is_alike =
        value.column && !is_collection(kind) && (value.kind == kind || (is_whole(value.kind) && is_whole(kind)));
    if (!is_alike) return on_each_row("fit", {value}, kind, item_kind(field), function);
    const bool empty_is_null = kind == Kind::String && environment.version == Version::V23;
    return {kind,
            kind,
            {},
            guarded(fit_value(empty_is_null ? fn::null_if(fn::is_null(value.column, true), value.column) : value.column,
                              field, environment.settings))};
  }

  Term assign(const Node& node) {
    const Node& target = node.parts[0];
    const Term old = node.is_postfix ? evaluate(target) : Term();
    Term value = evaluate(node.parts[1]);
    if (node.parts[1].op != Op::Field) value.source = nullptr;
    if (target.op == Op::Variable && !target.is_global) {
      Term& variable = frame_->slots[target.slot];
      variable = variable.is_set ? selected(active_, value, variable) : value;
      return node.is_postfix ? old : value;
    }
    const size_t place = global_place(target);
    if (target.op == Op::Field) value = fitted(target.parts[0].type.metadata->fields[target.slot], value);
    value.source = nullptr;
    variables_[place] = selected(active_, value, variables_[place]);
    variables_[place].is_set = was_assigned_[place] = true;
    return node.is_postfix ? old : value;
  }

  std::vector<bool> set_variables() const {
    std::vector<bool> all;
    for (const Term& variable : variables_) all.push_back(variable.is_set);
    return all;
  }

  // Where paths meet, a variable is set only if each path set it.
  void keep_set(const std::vector<bool>& others) {
    for (size_t i = 0; i < others.size(); ++i) variables_[i].is_set = variables_[i].is_set && others[i];
  }

  // Runs each branch on its rows, and returns those of the first.
  Rows fork(const Node& condition, const std::function<void(bool holds)>& branch) {
    const Rows entry = active_, holds = rows_where(condition);
    const std::vector<bool> before = set_variables();
    std::array<Rows, 2> ends;
    std::optional<std::vector<bool>> after_first;
    bool are_whole = true;
    for (const bool is_first : {true, false}) {
      const Rows start = active_ = kept(rows_in_both(entry, is_first ? holds : other_rows(holds)));
      if (active_ != no_rows()) branch(is_first);
      are_whole = are_whole && active_ == start;
      ends[is_first ? 0 : 1] = active_;
      if (!is_first) break;
      if (active_ != no_rows()) after_first = set_variables();
      for (size_t i = 0; i < before.size(); ++i) variables_[i].is_set = before[i];
    }
    for (size_t i = 0; after_first && ends[1] == no_rows() && i < before.size(); ++i) variables_[i].is_set = true;
    if (after_first) keep_set(*after_first);
    active_ = are_whole ? entry : kept(rows_in_either(ends[0], ends[1]));
    return holds;
  }

  Rows kept(const Rows& rows) { return rows && rows != no_rows() ? step(rows) : rows; }

  Term choice(const Node& node) {
    std::array<Term, 2> values;
    const Rows holds =
        fork(node.parts[0], [&](bool is_first) { values[is_first ? 0 : 1] = evaluate(node.parts[is_first ? 1 : 2]); });
    return selected(holds, values[0], values[1]);
  }

  Term invoke(const Function& function, std::vector<Term> arguments) {
    if (std::ranges::count(callers_, &function) > 0 || callers_.size() == 8) throw NeedsInterpreter();
    Frame frame{std::move(arguments)};
    frame.slots.resize(function.slots, {.is_set = false});
    for (size_t i = 0; i < function.parameters.size(); ++i) frame.slots[i].is_set = true;
    const Rows entry = active_;
    Frame* const caller = std::exchange(frame_, &frame);
    callers_.push_back(&function);
    execute(function.body);
    callers_.pop_back();
    for (size_t i = 0; active_ == no_rows() && i < variables_.size(); ++i) variables_[i].is_set = true;
    if (frame.set_at_returns) keep_set(*frame.set_at_returns);
    frame_ = caller;
    active_ = entry;
    return frame.result;
  }

  void leave(const Node& node) {
    const Term value = evaluate(node.parts[0]);
    const bool is_only_return =
        !frame_->set_at_returns &&
        &node == &(callers_.back()->body.op == Op::Block ? callers_.back()->body.parts.back() : node);
    frame_->result = is_only_return ? value : selected(active_, value, frame_->result);
    if (frame_->set_at_returns) keep_set(*frame_->set_at_returns);
    frame_->set_at_returns = set_variables();
    active_ = no_rows();
  }

  void run_switch(const Node& node) {
    evaluate(node.parts[0]);
    const std::vector<bool> before = set_variables();
    const Rows outer_broken = std::exchange(frame_->broken, no_rows());
    std::map<const Node*, Rows> matched;
    for (const Node& part : node.parts) {
      if (part.op != Op::Case || part.parts.empty() || active_ == no_rows()) continue;
      const Rows holds = rows_where(part.parts[0]);
      matched[&part] = kept(rows_in_both(active_, holds));
      active_ = kept(rows_in_both(active_, other_rows(holds)));
    }
    Rows unmatched = std::exchange(active_, no_rows());
    for (const Node& part : std::span(node.parts).subspan(1)) {
      if (part.op != Op::Case) {
        execute(part);
        continue;
      }
      active_ = kept(rows_in_either(active_, part.parts.empty() ? std::exchange(unmatched, no_rows())
                                                                : matched.emplace(&part, no_rows()).first->second));
      keep_set(before);
    }
    keep_set(before);
    active_ = kept(rows_in_either(rows_in_either(active_, unmatched), std::exchange(frame_->broken, outer_broken)));
  }

  void execute(const Node& node) {
    if (active_ == no_rows()) return;
    switch (node.op) {
      case Op::Block:
        for (const Node& statement : node.parts) execute(statement);
        return;
      case Op::If:
        fork(node.parts[0], [&](bool is_first) { execute(node.parts[is_first ? 1 : 2]); });
        return;
      case Op::Switch:
        return run_switch(node);
      case Op::Break:
        frame_->broken = kept(rows_in_either(frame_->broken, std::exchange(active_, no_rows())));
        return;
      case Op::Return:
        return leave(node);
      default:
        if (node.op > Op::Block) throw NeedsInterpreter();
        evaluate(node);
    }
  }

  const Program& program_;
  std::vector<Term> variables_;  // The fields of the ports, and the other globals.
  std::vector<size_t> starts_;   // Where each global starts in them.
  std::vector<bool> was_assigned_;
  std::vector<const Function*> callers_;
  Frame* frame_ = nullptr;
  Rows active_;
  std::vector<Expr> steps_;
  std::unordered_set<Expr> computed_;  // The same.
  size_t nodes_ = 0;
};

}  // namespace

std::optional<ColumnPlan> vectorise(const Program& program, const Function& function, const Schema& rows,
                                    bool resets_outputs) {
  for (const std::string_view name : {"postExecute", "finished"}) {
    if (const Function* last = program.find(name); last != nullptr && !last->body.parts.empty()) return std::nullopt;
  }
  const auto give_up = [] { throw NeedsInterpreter(); };
  try {
    Interpreter trial(program, give_up);
    trial.on_effect = give_up;
    trial.start();
    return Vectoriser(program, trial.globals, rows, resets_outputs).plan(function);
  } catch (const NeedsInterpreter&) {
    return std::nullopt;
  } catch (const Error&) {
    return std::nullopt;  // The interpreter reports it, if a row gets there.
  }
}

}  // namespace samovar::clover::ctl
