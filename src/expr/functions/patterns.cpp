#include "expr/functions/patterns.hpp"

#include "expr/functions/bulk_text.hpp"
#include "expr/functions/compiled.hpp"
#include "expr/functions/logic.hpp"
#include "expr/functions/shortcut.hpp"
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

Expr replace_row_by_row(const Expr& text, const Expr& pattern, const Expr& replacement, bool all) {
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

}  // namespace

Expr matches(const Expr& text, const Expr& pattern) { return test("matches", Extent::Whole, text, pattern); }
Expr has_match(const Expr& text, const Expr& pattern) { return test("has_match", Extent::Anywhere, text, pattern); }

Expr replace_matches(const Expr& text, const Expr& pattern, const Expr& replacement, bool all) {
  Expr general = replace_row_by_row(text, pattern, replacement, all);
  const std::optional<std::string> source = known_text(pattern);
  const auto bytes = all && source ? regex::translate(*source).byte_class : std::nullopt;
  if (!bytes) return general;
  return with_shortcut(general, [bytes = *bytes](std::span<const Column> arguments, size_t rows) {
    const std::string_view by = arguments[2].view<Text>()[0].view();
    const bool is_plain =
        arguments[2].is_constant() && !arguments[2].is_null(0) && by.size() <= 1 && by != "$" && by != "\\";
    return is_plain ? replace_in_bulk(arguments[0], rows, bytes, by) : std::nullopt;
  });
}

Captures capture(const Expr& text, std::string_view pattern) {
  const JavaRegex regex(pattern, Extent::Whole);
  const auto find_bounds = [regex](std::string& out, std::string_view value) {
    const JavaRegex::Match match = regex.find(value);
    if (match) out.append(reinterpret_cast<const char*>(match.bounds.data()), match.bounds.size_bytes());
    return static_cast<bool>(match);
  };
  const Expr bounds = lift("match", Purity::Partial, find_bounds, text);
  Captures captures{.is_match = is_false(is_null(bounds))};
  for (size_t group = 1; group <= regex.group_count(); ++group) {
    const auto cut = [at = 2 * group * sizeof(size_t)](const Text& value, std::string_view all) -> std::optional<Text> {
      if (at >= all.size()) return std::nullopt;
      const auto [begin, end] = load<std::array<size_t, 2>>(all.data() + at);
      return begin > value.size() ? std::nullopt : std::optional(Text(value.data() + begin, end - begin));
    };
    captures.groups.push_back(lift(fmt::format("group_{}", group), Purity::Total, cut, text, bounds));
  }
  return captures;
}

Expr split_count(const Expr& text, const Expr& pattern, const Expr& limit) {
  const auto count = [compiled = regex_of(pattern, Extent::Anywhere)](std::string_view value, std::string_view source,
                                                                      int64_t most) {
    return compiled.with(source,
                         [&](const JavaRegex& regex) -> int64_t { return std::ssize(regex.split(value, most)); });
  };
  return lift("split_count", Purity::Partial, count, text, pattern, limit);
}

Expr split_part(const Expr& text, const Expr& pattern, const Expr& limit, const Expr& index) {
  const auto part = [compiled = regex_of(pattern, Extent::Anywhere)](std::string_view value, std::string_view source,
                                                                     int64_t most, int64_t at) {
    const auto parts = compiled.with(source, [&](const JavaRegex& regex) { return regex.split(value, most); });
    if (at < 0 || at >= std::ssize(parts))
      throw invalid("{} has {} parts, so none with the index {}", shown(value), parts.size(), at);
    return parts[at];
  };
  return lift("split_part", Purity::Partial, part, text, pattern, limit, index);
}

}  // namespace samovar::fn
