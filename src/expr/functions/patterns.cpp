#include "expr/functions/patterns.hpp"

#include "expr/functions/compiled.hpp"
#include "expr/lift.hpp"
#include "expr/regex/java_regex.hpp"

namespace samovar::fn {
namespace {

using Extent = JavaRegex::Extent;

Compiled<JavaRegex> regex_of(const Expr& pattern, Extent extent) {
  return {pattern, [extent](std::string_view source) { return JavaRegex(source, extent); }};
}

Expr test(std::string name, Extent extent, const Expr& text, const Expr& pattern) {
  const auto holds = [compiled = regex_of(pattern, extent)](std::string_view value, std::string_view source) {
    return compiled.with(source, [&](const JavaRegex& regex) { return static_cast<bool>(regex.find(value)); });
  };
  return lift(std::move(name), Purity::Partial, holds, text, pattern);
}

}  // namespace

Expr matches(const Expr& text, const Expr& pattern) { return test("matches", Extent::Whole, text, pattern); }
Expr has_match(const Expr& text, const Expr& pattern) { return test("has_match", Extent::Anywhere, text, pattern); }

Expr replace_matches(const Expr& text, const Expr& pattern, const Expr& replacement, bool all) {
  return call("replace_matches", Type::String, Purity::Partial, {text, pattern, replacement},
              [all, compiled = regex_of(pattern, Extent::Anywhere)](std::span<const Column> arguments, size_t rows,
                                                                    RowErrors& errors) {
                const ColumnView<Text> texts = arguments[0].view<Text>(), patterns = arguments[1].view<Text>(),
                                       replacements = arguments[2].view<Text>();
                TextBuilder out(rows);
                out.keep(arguments[0].heap());
                std::string changed;
                for (size_t row = 0; row < rows; ++row) {
                  const auto replace = [&](const JavaRegex& regex) {
                    changed.clear();
                    return regex.replace(changed, texts[row].view(), replacements[row].view(), all);
                  };
                  try {
                    if (texts.is_null(row) || patterns.is_null(row) || replacements.is_null(row)) {
                      out.set_null(row);
                    } else if (compiled.with(patterns[row].view(), replace)) {
                      out.set(row, changed);
                    } else {
                      out.set(row, texts[row]);
                    }
                  } catch (Error& error) {
                    errors.add(row, std::move(error.message));
                    out.set_null(row);
                  }
                }
                return out.finish();
              });
}

}  // namespace samovar::fn
