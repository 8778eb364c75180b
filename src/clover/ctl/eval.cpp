#include <set>

#include "clover/ctl/interpreter.hpp"
#include "clover/ctl/parser.hpp"

// TL's eval and eval_exp. Code in quotes is compiled in its place, and other code when it is reached.
namespace samovar::clover::ctl {
namespace {

// What code that is compiled in the run can read. The call's arguments are the code, the records and the variables.
struct Scope {
  RecordPorts ports;
  std::vector<std::pair<std::string, ScriptType>> variables;
};

std::shared_ptr<const Program> compiled_in(const Scope& scope, std::string_view code, const Environment& outer) {
  const auto program = std::make_shared<Program>(outer.language, outer.version, outer.settings, scope.ports);
  program->environment.log = outer.log;
  program->environment.node_id = outer.node_id;
  compile_expression(*program, std::string(code), nullptr, scope.variables);
  return program;
}

void evaluate_text(const Call& call) {
  constexpr int deepest = 20;
  thread_local int depth = 0;
  if (depth == deepest) throw invalid("eval_exp nests deeper than the limit of {}", deepest);
  const std::unique_ptr<int, void (*)(int*)> level(&++depth, [](int* count) { --*count; });

  const auto& scope = *static_cast<const Scope*>(call.data);
  const auto& program =
      call.compiled<std::shared_ptr<const Program>>("eval", {call.text(0), fmt::format("{}", call.data)},
                                                    [&] { return compiled_in(scope, call.text(0), call.environment); });
  Interpreter interpreter(*program, [] {});
  for (size_t i = 1; i < call.size(); ++i) interpreter.globals[i - 1].share(call[i]);
  call.result.copy(interpreter.call(program->functions.front()));
}

constexpr Builtin evaluate_later{"^ eval_exp()", evaluate_text};

}  // namespace

Node Parser::evaluated(Node code, bool is_expression) {
  if (code.op == Op::Constant) {
    Parser inner(program_, program_.sources.emplace_back("", code.value.text), checker_, host_);
    if (is_expression) return inner.whole_expression();
    std::vector<Node> statements;
    while (!inner.text_.at_end()) statements.push_back(inner.statement());
    return block(std::move(statements));
  }
  if (!is_expression) throw unsupported("eval of code that is not in quotes is not supported. eval_exp takes any text");
  const auto scope = std::make_shared<Scope>(Scope{{program_.ports.inputs}});
  std::vector<Node> arguments = nodes(checker_.converted(std::move(code), {Kind::String}));
  for (size_t port = 0; port < scope->ports.inputs.size(); ++port) {
    const bool has_edge = scope->ports.inputs[port] != nullptr;
    arguments.push_back(has_edge ? checker_.whole_record(checker_.port(false, port)) : checker_.constant({}));
  }
  const std::vector<std::string> names = checker_.variable_names();
  for (const std::string& name : std::set(names.begin(), names.end()))
    scope->variables.emplace_back(name, arguments.emplace_back(*checker_.find_variable(name)).type);
  return checker_.call_with(evaluate_later, scope, {}, std::move(arguments));
}

}  // namespace samovar::clover::ctl
