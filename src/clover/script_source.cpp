#include "clover/script_source.hpp"

#include "base/charset.hpp"
#include "base/local_file.hpp"
#include "base/strings.hpp"
#include "clover/ctl/interpreter.hpp"
#include "expr/regex/java_regex.hpp"

namespace samovar::clover {
namespace {

using Form = ScriptSource::Form;

bool has_match(std::string_view text, std::string_view pattern) {
  return static_cast<bool>(JavaRegex(pattern, JavaRegex::Extent::Anywhere).find(text));
}

Form form_of(const std::string& text) {
  if (has_match(text, R"(^[\s\uFEFF]*//#(TL|CTL1))")) return Form::Tl;
  if (has_match(text, R"(^[\s\uFEFF]*//#CTL)")) return Form::Ctl2;
  std::string code;
  if (!JavaRegex(R"("(?:[^"\\\n]|\\.)*+"|//.*|/\*(?s:.*?)\*/)", JavaRegex::Extent::Anywhere).replace(code, text, " "))
    code = text;
  if (has_match(code, R"(\bfunction\s+\w+\s*\()")) return Form::Tl;
  if (has_match(code, R"(\bfunction\s+\w+)")) return Form::Ctl2;
  if (has_match(code, R"(\bclass\s+\w+)")) return Form::Java;
  if (has_match(code, R"(\$\{(in|out)\.)")) return Form::FieldMapping;
  return Form::Tl;
}

}  // namespace

std::string read_script_file(const NodeContext& node, const std::string& path, const std::string& charset) {
  const std::string bytes = read_small_file(path);
  const std::string encoding = bytes.starts_with("\uFEFF") ? "UTF-8" : charset.empty() ? "ISO-8859-1" : charset;
  return node.graph().parameters.expand(transcode(bytes, encoding, "UTF-8"));
}

ScriptSource load_script(const ScriptOptions& options, const NodeContext& node) {
  if (!options.java_class.empty()) return {Form::JavaClass, "", std::string(trimmed(options.java_class))};
  if (options.empty()) throw invalid("it has no script");
  const std::string file = options.code.empty() ? node.path(options.url) : "";
  std::string text = file.empty()
                         ? options.code
                         : at_place(options.url.place, [&] { return read_script_file(node, file, options.charset); });
  return {form_of(text), file, std::move(text)};
}

std::string evaluate_backquotes(std::string_view text, const ValueSettings& settings) {
  const std::vector<std::string> parts = split(text, "`");
  if (parts.size() % 2 == 0) return std::string(text);
  std::string out;
  for (size_t i = 0; i < parts.size(); ++i) {
    if (i % 2 == 0 || parts[i].empty()) {
      out += i % 2 == 0 ? parts[i] : "`";
      continue;
    }
    ctl::Program program(ctl::Language::Tl, Version::V4, settings, {});
    ctl::compile_expression(program, parts[i], nullptr);
    program.environment.append_text(out, ctl::Interpreter(program, [] {}).call(program.functions.front()));
  }
  return out;
}

std::string evaluate_parameter(const std::string& script, const Parameters& parameters) {
  ctl::Program program(ctl::Language::Ctl2, Version::V4, {}, {});
  program.environment.parameters = &parameters;
  ctl::compile_script(program, "", script, nullptr);
  const ctl::Function* function = program.find("getValue");
  if (function == nullptr) throw invalid("its script has no function getValue");
  ctl::Interpreter interpreter(program, [] {});
  interpreter.shared.sleep = [](int64_t /*milliseconds*/) {};
  interpreter.start();
  std::string text;
  if (const ctl::Value& value = interpreter.call(*function); !value.is_null())
    program.environment.append_text(text, value);
  return text;
}

}  // namespace samovar::clover
