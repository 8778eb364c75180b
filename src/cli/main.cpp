#include <cstdio>

#include "base/buffer.hpp"
#include "engine/execution.hpp"
#include "engine/plan_passes.hpp"
#include "runner/bound_document.hpp"
#include "runner/capture.hpp"

int main(int count, char** words) {
  using namespace samovar;
  tune_allocator();
  SessionOptions options;
  NamedValues parameters;
  std::string capture;
  for (int i = 3; i + 1 < count; i += 2) {
    const std::string name = words[i], value = words[i + 1];
    if (name == "-p") parameters.emplace_back(value.substr(0, value.find('=')), value.substr(value.find('=') + 1));
    if (name == "--capture") capture = value;
    if (name == "--memory") options.memory = value;
    if (name == "--threads") options.threads = std::stoul(value);
    if (name == "--batch-rows") options.batch_rows = std::stoul(value);
  }
  Log log(LogLevel::Basic, [](LogLevel, auto subject, auto text) { fmt::print("{} - {}\n", subject, text); });
  const Session session(options, log);
  BoundDocument document(session, {words[2], parameters});
  if (!capture.empty()) document.extend([&](Plan& plan) { add_capture(plan, capture); });
  document.finish();
  std::vector<Error> errors = document.problems();
  if (errors.empty() && words[1] == std::string_view("explain")) {
    fmt::print("{}", explain(document.plan()));
  } else if (errors.empty()) {
    if (auto error = Execution(document.plan()).run()) errors.push_back(*error);
  }
  for (const Error& error : errors) fmt::print(stderr, "{}\n", error.describe());
  return errors.empty() ? 0 : 1;
}
