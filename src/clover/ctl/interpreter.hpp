#pragma once

#include "clover/ctl/program.hpp"

namespace samovar::clover::ctl {

// Runs a program one row at a time, on one thread.
class Interpreter {
 public:
  // `poll` is called now and then during long loops, and may throw to end them.
  Interpreter(const Program& program, std::function<void()> poll);

  // Runs the top level, and then init and preExecute.
  void start();
  // Runs postExecute and finished.
  void finish();
  // The result is valid until the next call. An error gives the line and column.
  const Value& call(const Function& function, std::span<const Value* const> arguments = {});

  std::vector<Value> globals;
  Shared shared;
  // If set, it is called instead of a function that has an effect, and must throw.
  std::function<void()> on_effect;

 private:
  enum class Flow { Next, Break, Continue, Return };

  Value* open_frame(const Function& function);
  void run_in(Value* frame, const Function& function);
  const Value& evaluate(const Node& node) {
    if (node.op == Op::Variable) return variable(node);
    return node.op == Op::Constant ? node.value : compute(node);
  }
  Value& variable(const Node& node) { return node.is_global ? globals[node.slot] : frame_[node.slot]; }
  const Value& compute(const Node& node);
  bool holds(const Node& condition);
  Collection& record_of(const Node& field);
  const Value& item(const Node& node);
  const Value& call_builtin(const Node& node);
  const Value& invoke(const Node& node);
  const Value& assign(const Node& node);
  const Value& assign_item(const Node& target, const Value& value);
  Value& slot_for(Value& container, const Value& key);
  Value& writable(const Node& node);
  // Whether `work` ran without an Error. If not, `message` gets it.
  bool attempt(const std::function<void()>& work, std::string& message);
  Flow execute(const Node& node);
  Flow run_all(std::span<const Node> statements);
  Flow loop(const Node& node);
  Flow for_each(const Node& node);
  Flow run_switch(const Node& node);
  Flow run_try(const Node& node);
  void tick() {
    if (++ticks_ % 4096 == 0) poll_();
  }

  const Program& program_;
  std::function<void()> poll_;
  std::vector<Site> sites_;
  std::deque<std::vector<Value>> frames_;  // By depth. They keep their memory between calls.
  size_t depth_ = 0, ticks_ = 0;
  Value* frame_ = nullptr;
  const char* stack_start_ = nullptr;
  const Node* current_ = nullptr;
  Value returned_;
  const Value null_;
};

}  // namespace samovar::clover::ctl
