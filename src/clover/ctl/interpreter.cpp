#include "clover/ctl/interpreter.hpp"

#include "clover/ctl/records.hpp"
#include "clover/values.hpp"

namespace samovar::clover::ctl {
namespace {

// TL writes a field that is mapped to a string field in its own format.
const FieldMetadata* formatted_source(const Node& value, const FieldMetadata& target) {
  if (value.op != Op::Field || target.type != FieldType::String || value.type.kind == Kind::String) return nullptr;
  return &value.parts[0].type.metadata->fields[value.slot];
}

}  // namespace

Interpreter::Interpreter(const Program& program, std::function<void()> poll)
    : globals(program.varies.size()), program_(program), poll_(std::move(poll)), sites_(program.sites) {
  size_t slot = 0;
  for (const auto* records : {&program.ports.inputs, &program.ports.outputs}) {
    for (const Metadata* metadata : *records)
      globals[slot++] = metadata == nullptr ? Value() : blank_record(*metadata, program.environment);
  }
}

void Interpreter::start() {
  call(program_.top_level);
  for (const std::string_view name : {"init", "preExecute"}) {
    const Function* function = program_.find(name);
    if (function == nullptr) continue;
    if (const Value& result = call(*function); result.kind == Kind::Boolean && result.whole == 0)
      throw invalid("{}() returned false", name);
  }
}

void Interpreter::finish() {
  for (const std::string_view name : {"postExecute", "finished"}) {
    if (const Function* function = program_.find(name)) call(*function);
  }
}

const Value& Interpreter::call(const Function& function, std::span<const Value* const> arguments) {
  depth_ = 0;
  stack_start_ = static_cast<const char*>(__builtin_frame_address(0));
  current_ = nullptr;
  Value* frame = open_frame(function);
  for (size_t i = 0; i < function.parameters.size(); ++i) frame[i].share(i < arguments.size() ? *arguments[i] : null_);
  try {
    run_in(frame, function);
  } catch (const Error& error) {
    throw current_ == nullptr ? error : current_->located(error);
  }
  return returned_;
}

Value* Interpreter::open_frame(const Function& function) {
  constexpr ptrdiff_t most_stack = 2 << 20;
  if (stack_start_ - static_cast<const char*>(__builtin_frame_address(0)) > most_stack)
    throw invalid("function calls are nested deeper than the limit");
  if (depth_ == frames_.size()) frames_.emplace_back();
  std::vector<Value>& frame = frames_[depth_++];
  if (frame.size() < function.slots) frame.resize(function.slots);
  return frame.data();
}

void Interpreter::run_in(Value* frame, const Function& function) {
  Value* const caller = std::exchange(frame_, frame);
  tick();
  if (execute(function.body) != Flow::Return) returned_.kind = Kind::Null;
  frame_ = caller;
  --depth_;
}

const Value& Interpreter::compute(const Node& node) {
  switch (node.op) {
    case Op::Field:
      if (node.is_postfix) {
        const Value& record = evaluate(node.parts[0]);
        return record.is_null() ? null_ : record.collection->items[node.slot];
      }
      return record_of(node).items[node.slot];
    case Op::Item:
      return item(node);
    case Op::Call:
      return call_builtin(node);
    case Op::Invoke:
      return invoke(node);
    case Op::Assign:
      return assign(node);
    case Op::Choose:
      return evaluate(node.parts[holds(node.parts[0]) ? 1 : 2]);
    case Op::Otherwise: {
      const Value* value = nullptr;
      std::string message;
      return attempt([&] { value = &evaluate(node.parts[0]); }, message) ? *value : evaluate(node.parts[1]);
    }
    default:
      run_all(node.parts);
      return null_;
  }
}

bool Interpreter::holds(const Node& condition) {
  const Value& value = evaluate(condition);
  if (!value.is_null()) return value.whole != 0;
  current_ = &condition;
  throw invalid("the condition is null");
}

Collection& Interpreter::record_of(const Node& field) {
  const Value& record = evaluate(field.parts[0]);
  if (!record.is_null() && field.slot < record.collection->items.size()) return *record.collection;
  current_ = &field;
  throw invalid("the record is null, or has no such field");
}

const Value& Interpreter::item(const Node& node) {
  // The room for the result keeps the container alive while the key is computed.
  Value& container = frame_[node.slot];
  container.share(evaluate(node.parts[0]));
  const Value& key = node.parts.size() > 1 ? evaluate(node.parts[1]) : null_;
  current_ = &node;
  if (container.kind == Kind::Bytes) {
    container.set_whole(Kind::Integer, static_cast<int8_t>(container.text[index_in(key, container.text.size())]));
    return container;
  }
  return item_of(container, key);
}

const Value& Interpreter::call_builtin(const Node& node) {
  std::array<const Value*, 8> few;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  std::vector<const Value*> many(node.parts.size() > few.size() ? node.parts.size() : 0);
  const std::span<const Value*> arguments(many.empty() ? few.data() : many.data(), node.parts.size());
  for (size_t i = 0; i < arguments.size(); ++i) arguments[i] = &evaluate(node.parts[i]);
  current_ = &node;
  if (on_effect && node.builtin->has_effect()) on_effect();
  Value& result = frame_[node.slot];
  const Kind kind = node.type.kind == Kind::Any && !arguments.empty() ? arguments[0]->kind : node.type.kind;
  apply(*node.builtin, node.nulls,
        {arguments, result, kind, sites_[node.site], shared, program_.environment, node.data.get()});
  return result;
}

const Value& Interpreter::invoke(const Node& node) {
  current_ = &node;
  Value* frame = open_frame(*node.function);
  for (size_t i = 0; i < node.parts.size(); ++i) frame[i].share(evaluate(node.parts[i]));
  run_in(frame, *node.function);
  frame_[node.slot].share(returned_);
  return frame_[node.slot];
}

const Value& Interpreter::assign(const Node& node) {
  const Node &target = node.parts[0], &source = node.parts[1];
  Value& own = frame_[node.slot];
  if (node.is_postfix) own.share(evaluate(target));
  const Value& value = evaluate(source);
  const Value* stored = nullptr;
  current_ = &node;
  if (target.op == Op::Variable) {
    Value& place = variable(target);
    is_collection(value.kind) ? place.copy(value) : place.share(value);
    stored = &place;
  } else if (target.op == Op::Field && target.parts[0].op == Op::Variable) {
    Collection& record = record_of(target);
    const FieldMetadata& field = record.metadata->fields[target.slot];
    const FieldMetadata* formatted =
        value.is_null() || !program_.environment.is_tl() ? nullptr : formatted_source(source, field);
    stored = &record.items[target.slot];
    if (formatted != nullptr) {
      write_field(*formatted, value, record.items[target.slot], program_.environment);
    } else {
      fit_into(field, value, record.items[target.slot], program_.environment);
    }
  } else {
    // The value may be an item of the list that grows.
    Value copy;
    copy.copy(value);
    stored = &assign_item(target, copy);
  }
  return node.is_postfix ? own : *stored;
}

// A list of CTL2 grows to take any index.
Value& Interpreter::slot_for(Value& container, const Value& key) {
  if (!is_collection(container.kind)) throw invalid("a {} has no items", kind_name(container.kind));
  Collection& all = *container.collection;
  if (container.kind == Kind::Map) return all.insert(key);
  if (container.kind == Kind::Record) return all.items[field_position(*all.metadata, key)];
  const size_t index = index_in(key, program_.environment.is_tl() ? all.items.size() : INT32_MAX);
  if (index >= all.items.size()) all.resize(index + 1);
  return all.items[index];
}

// Makes the records that are missing on the way.
Value& Interpreter::writable(const Node& node) {
  if (node.op == Op::Variable) return variable(node);
  const Value key =
      node.op == Op::Field ? whole_value(Kind::Integer, static_cast<int64_t>(node.slot)) : evaluate(node.parts.back());
  Value& place = slot_for(writable(node.parts[0]), key);
  if (place.is_null() && node.type.metadata != nullptr) place = blank_record(*node.type.metadata, program_.environment);
  return place;
}

// In TL, no index or a negative one appends, and null removes.
const Value& Interpreter::assign_item(const Node& target, const Value& value) {
  const bool is_tl = program_.environment.is_tl();
  const Value key = target.op == Op::Field    ? whole_value(Kind::Integer, static_cast<int64_t>(target.slot))
                    : target.parts.size() > 1 ? evaluate(target.parts[1])
                                              : whole_value(Kind::Integer, -1);
  Value& container = writable(target.parts[0]);
  current_ = &target;
  const bool appends = is_tl && is_numeric(key.kind) && to_whole(key) < 0;
  if (container.kind == Kind::Bytes && is_numeric(value.kind)) {
    (appends ? container.text.append(1, 0).back() : container.text[index_in(key, container.text.size())]) =
        static_cast<char>(to_whole(value));
    return null_;
  }
  if (is_tl && value.is_null() && (container.kind == Kind::List || container.kind == Kind::Map)) {
    std::vector<Value>& items = container.collection->items;
    if (container.kind == Kind::Map) container.collection->erase(key);
    if (container.kind == Kind::List)
      items.erase(items.begin() +
                  index_in(appends ? whole_value(Kind::Long, std::ssize(items) - 1) : key, items.size()));
    return null_;
  }
  Value& place = container.kind == Kind::List && appends ? container.collection->add() : slot_for(container, key);
  if (container.kind != Kind::Record) return place = value;
  fit_into(container.collection->metadata->fields[&place - container.collection->items.data()], value, place,
           program_.environment);
  return place;
}

bool Interpreter::attempt(const std::function<void()>& work, std::string& message) {
  const std::pair before(frame_, depth_);
  try {
    work();
    return true;
  } catch (const Error& error) {
    if (error.kind != ErrorKind::Invalid) throw;
    std::tie(frame_, depth_) = before;
    message = error.message;
    return false;
  }
}

Interpreter::Flow Interpreter::execute(const Node& node) {
  switch (node.op) {
    case Op::Block:
      return run_all(node.parts);
    case Op::If:
      return execute(node.parts[holds(node.parts[0]) ? 1 : 2]);
    case Op::Loop:
      return loop(node);
    case Op::ForEach:
      return for_each(node);
    case Op::Switch:
      return run_switch(node);
    case Op::Try:
      return run_try(node);
    case Op::Case:
      return Flow::Next;
    case Op::Break:
      return Flow::Break;
    case Op::Continue:
      return Flow::Continue;
    case Op::Return:
      returned_.share(evaluate(node.parts[0]));
      return Flow::Return;
    default:
      evaluate(node);
      return Flow::Next;
  }
}

Interpreter::Flow Interpreter::run_all(std::span<const Node> statements) {
  for (const Node& statement : statements) {
    if (const Flow flow = execute(statement); flow != Flow::Next) return flow;
  }
  return Flow::Next;
}

Interpreter::Flow Interpreter::loop(const Node& node) {
  for (bool skips_test = node.is_postfix; skips_test || holds(node.parts[0]); skips_test = false) {
    tick();
    const Flow flow = execute(node.parts[1]);
    if (flow == Flow::Break || flow == Flow::Return) return flow == Flow::Return ? flow : Flow::Next;
    execute(node.parts[2]);
  }
  return Flow::Next;
}

Interpreter::Flow Interpreter::for_each(const Node& node) {
  const Value container = evaluate(node.parts[1]);
  current_ = &node.parts[1];
  if (!is_collection(container.kind)) throw invalid("a {} has no items", kind_name(container.kind));
  const Collection& all = *container.collection;
  for (size_t i = 0; i < all.items.size(); ++i) {
    if (node.type.kind != Kind::Any && kind_of(all.metadata->fields[i]) != node.type.kind) continue;
    tick();
    variable(node.parts[0]).share(all.items[i]);
    const Flow flow = execute(node.parts[2]);
    if (flow == Flow::Break || flow == Flow::Return) return flow == Flow::Return ? flow : Flow::Next;
  }
  return Flow::Next;
}

Interpreter::Flow Interpreter::run_switch(const Node& node) {
  evaluate(node.parts[0]);
  size_t first = node.parts.size();
  for (size_t i = 1; i < node.parts.size(); ++i) {
    const Node& part = node.parts[i];
    if (part.op != Op::Case || (!part.parts.empty() && !holds(part.parts[0]))) continue;
    first = i;
    if (!part.parts.empty()) break;
  }
  const Flow flow = run_all(std::span(node.parts).subspan(first));
  return flow == Flow::Break ? Flow::Next : flow;
}

Interpreter::Flow Interpreter::run_try(const Node& node) {
  Flow flow = Flow::Next;
  std::string message;
  if (attempt([&] { flow = execute(node.parts[0]); }, message)) return flow;
  if (node.parts.size() > 2) variable(node.parts[2]).start_text() = message;
  return execute(node.parts[1]);
}

}  // namespace samovar::clover::ctl
