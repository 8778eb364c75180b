#include <unicode/uchar.h>

#include <algorithm>

#include "base/strings.hpp"
#include "expr/convert.hpp"
#include "expr/functions/apply.hpp"
#include "expr/functions/arithmetic.hpp"
#include "expr/functions/compare.hpp"
#include "expr/functions/compiled.hpp"
#include "expr/functions/escapes.hpp"
#include "expr/functions/logic.hpp"
#include "expr/functions/masked.hpp"
#include "expr/functions/patterns.hpp"
#include "expr/functions/text.hpp"
#include "expr/functions/utf16.hpp"
#include "expr/regex/java_regex.hpp"
#include "kettle/formula/term.hpp"

namespace samovar::kettle::formula {
namespace {

using View = std::string_view;
using fn::Relation;

Expr at_least(const Call& call, size_t index, int64_t least) {
  if (index >= call.size()) return fn::integer(1);
  Expr value = call.whole(call[index]);
  if (value->kind == ExprNode::Kind::Constant && value->value.view<int64_t>()[0] >= least) return value;
  return unless(fn::compare(Relation::Less, value, fn::integer(least)),
                fmt::format("a position or length is less than {}", least), value);
}

// Positions count from 1 in formulas, and from 0 here.
Expr position(const Call& call, size_t index) { return fn::subtract(at_least(call, index, 1), fn::integer(1)); }

template <fn::TextFunction Edit>
Term edited(const Call& a) {
  return text_term(fn::map_text("edit", Edit, a.text(a[0])));
}

template <Expr (*Test)(const Expr&, const Expr&)>
Term tested(const Call& a) {
  return logical_term(Test(a.text(a[0]), a.text(a[1])));
}

// Of a run of white space, the first character stays.
void squeeze(std::string& out, View text) {
  size_t kept = 0;
  while (!text.empty()) {
    const char32_t c = take_code_point(text);
    const bool is_blank = u_isWhitespace(static_cast<UChar32>(c)) != 0;
    if (!is_blank || (kept > 0 && kept == out.size())) append_utf8(out, c);
    if (!is_blank) kept = out.size();
  }
  out.resize(kept);
}

// The other letters keep their case.
void start_words_with_capitals(std::string& out, View text) {
  for (bool in_word = false; !text.empty();) {
    const auto c = static_cast<UChar32>(take_code_point(text));
    append_utf8(out, in_word ? c : u_totitle(c));
    in_word = u_isalpha(c) != 0;
  }
}

void url_encode(std::string& out, View bytes) {
  fn::encode_url(out, bytes);
  out = replace_all(out, "+", "%20");
}

void substitute_one(std::string& out, View text, View from, View to, int64_t occurrence) {
  size_t at = text.find(from);
  while (at != View::npos && --occurrence > 0) at = text.find(from, at + 1);
  out = text;
  if (at != View::npos) out.replace(at, from.size(), to);
}

Term substitute(const Call& a) {
  const Expr text = a.text(a[0]), from = a.text(a[1]), to = a.text(a[2]);
  const Expr changed = a.size() == 3 ? fn::replace_text(text, from, to)
                                     : fn::apply("substitute", substitute_one, text, from, to, at_least(a, 3, 1));
  return text_term(choose(fn::compare(Relation::Equal, from, constant_text_of("")), text, changed));
}

int64_t occurrences(View text, View part) { return part.empty() ? 0 : std::ssize(split(text, part)) - 1; }

Term find(const Call& a) {
  const Expr found = fn::index_of(a.text(a[1]), a.text(a[0]), position(a, 2));
  return number_term(fn::add(
      unless(fn::compare(Relation::Less, found, fn::integer(0)), "FIND did not find the text", found), fn::integer(1)));
}

Term search(const Call& a) {
  const Expr wanted = a.text(a[0]);
  const fn::Compiled<JavaRegex> patterns(wanted, [](View text) {
    std::string pattern = "(?i)";
    for (const std::string& piece : split(text, "*")) {
      std::vector<std::string> literals = split(piece, "?");
      std::ranges::transform(literals, literals.begin(), JavaRegex::quote);
      pattern += join(literals, ".") + ".*?";
    }
    return JavaRegex(pattern, JavaRegex::Extent::Anywhere);
  });
  const auto place = [patterns](View part, View text, int64_t from) {
    return patterns.with(part, [&](const JavaRegex& regex) {
      const JavaRegex::Match match = regex.find(text, fn::utf16_slice(text, 0, from).size());
      if (!match) throw invalid("SEARCH did not find {} in {}", shown(part), shown(text));
      return fn::utf16_length(text.substr(0, match.bounds[0])) + 1;
    });
  };
  return number_term(lift("search", Purity::Partial, place, wanted, a.text(a[1]), position(a, 2)));
}

Term like(const Call& a) {
  const Expr pattern = fn::replace_matches(a.text(a[1]), constant_text_of("[*%]"), constant_text_of(".*"));
  return logical_term(
      fn::has_match(a.text(a[0]), fn::known_text(a[1].value) ? constant(evaluate_constant(pattern)) : pattern));
}

// Numbers, also when they are text, are the same if they are close.
Term exact(const Call& a) {
  const Expr none = null_of(Type::Decimal),
             distance = fn::absolute(fn::subtract(a.decimal(a[0], none), a.decimal(a[1], none)));
  const Expr are_close = fn::compare(Relation::Less, distance, constant(constant_column(Decimal(5, 5))));
  return logical_term(fn::if_null(are_close, fn::compare(Relation::Equal, a.text(a[0]), a.text(a[1]))));
}

Expr masked(const Expr& value, const Expr& mask, const Call& call) {
  return fn::write_masked(value, mask, {}, {.locale = call.settings.locale, .zone = call.settings.zone});
}

Term formatted(const Call& a) {
  if (a.size() == 1) return text_term(a.text(a[0]));
  return text_term(for_each_branch(a[0], [&](const Term& one) {
    return masked(is_date(one.kind) || one.kind == Kind::Number ? one.value : a.decimal(one), a.text(a[1]), a);
  }));
}

// With a third argument, Kettle ignores the second.
Term with_places(const Call& a, View start, View usual_end) {
  Expr mask = constant_text_of(std::string(start) + std::string(usual_end));
  if (a.size() == 3) mask = choose(a.logical(a[2]), mask, constant_text_of("0.###"));
  if (a.size() == 2) {
    const Expr places = a.whole(a[1]), point = choose(fn::compare(Relation::Greater, places, fn::integer(0)),
                                                      constant_text_of("."), constant_text_of(""));
    mask = fn::concatenate({constant_text_of(start), point, fn::repeat(constant_text_of("0"), places)});
  }
  return text_term(masked(a.decimal(a[0]), mask, a));
}

Term character(const Call& a, int64_t highest) {
  const Expr code = a.whole(a[0]);
  const auto write =
      +[](std::string& out, int64_t unit) { fn::append_utf16(out, std::u16string(1, static_cast<char16_t>(unit))); };
  return text_term(fn::apply(
      "character", write,
      unless(fn::compare(Relation::Greater, code, fn::integer(highest)), "the code of a character is too high", code)));
}

Term code(const Call& a) {
  const auto first = +[](View text) -> int64_t {
    if (text.empty()) throw invalid("empty text has no code");
    return fn::to_utf16(text).front();
  };
  return number_term(fn::apply("code", Purity::Partial, first, a.text(a[0])));
}

constexpr auto functions = std::to_array<Function>({
    {"LEN", 1, 1, [](const Call& a) { return number_term(fn::length(a.text(a[0]))); }},
    {"LEFT", 1, 2, [](const Call& a) { return text_term(fn::slice(a.text(a[0]), fn::integer(0), at_least(a, 1, 0))); }},
    {"RIGHT", 1, 2,
     [](const Call& a) {
       const Expr text = a.text(a[0]), end = fn::length(text);
       return text_term(fn::slice(text, fn::subtract(end, at_least(a, 1, 0)), end));
     }},
    {"MID", 3, 3,
     [](const Call& a) {
       const Expr start = position(a, 1);
       return text_term(fn::slice(a.text(a[0]), start, fn::add(start, at_least(a, 2, 0))));
     }},
    {"REPLACE", 4, 4,
     [](const Call& a) {
       const Expr text = a.text(a[0]), start = position(a, 1);
       return text_term(fn::concatenate({fn::slice(text, fn::integer(0), start), a.text(a[3]),
                                         fn::slice(text, fn::add(start, at_least(a, 2, 0)), fn::length(text))}));
     }},
    {"CONCATENATE", 1, Function::any_number,
     [](const Call& a) {
       std::vector<Expr> parts;
       for (const Term& term : a.terms) parts.push_back(a.text(term));
       return text_term(fn::concatenate(std::move(parts)));
     }},
    {"REPT", 2, 2, [](const Call& a) { return text_term(fn::repeat(a.text(a[0]), at_least(a, 1, 0))); }},
    {"UPPER", 1, 1, [](const Call& a) { return text_term(fn::upper_case(a.text(a[0]))); }},
    {"LOWER", 1, 1, [](const Call& a) { return text_term(fn::lower_case(a.text(a[0]))); }},
    {"PROPER", 1, 1, edited<start_words_with_capitals>},
    {"TRIM", 1, 1, edited<squeeze>},
    {"CLEAN", 1, 1,
     [](const Call& a) {
       return text_term(fn::replace_matches(a.text(a[0]), constant_text_of("[\\p{Cc}\\p{Cn}]"), constant_text_of("")));
     }},
    {"T", 1, 1,
     [](const Call& a) {
       return text_term(for_each_branch(a[0], [](const Term& one) {
         return one.kind == Kind::Text ? one.value : fn::null_if(fn::is_null(one.value), constant_text_of(""));
       }));
     }},
    {"URLENCODE", 1, 2,
     [](const Call& a) {
       const std::optional<std::string> charset = a.size() > 1 ? fn::known_text(a[1].value) : "UTF-8";
       if (!charset) throw unsupported("URLENCODE with a charset that varies is not supported");
       return text_term(fn::map_text("url_encode", url_encode,
                                     convert(a.text(a[0]), Type::Binary, {.encoding = *charset}, a.settings)));
     }},
    {"SUBSTITUTE", 3, 4, substitute},
    {"STRINGCOUNT", 2, 2,
     [](const Call& a) { return number_term(fn::apply("occurrences", occurrences, a.text(a[0]), a.text(a[1]))); }},
    {"FIND", 2, 3, find},
    {"SEARCH", 2, 3, search},
    {"EXACT", 2, 2, exact},
    {"LIKE", 2, 2, like},
    {"CONTAINS", 2, 2, tested<fn::contains>},
    {"BEGINSWITH", 2, 2, tested<fn::starts_with>},
    {"ENDSWITH", 2, 2, tested<fn::ends_with>},
    {"TEXT", 1, 2, formatted},
    {"FIXED", 1, 3, [](const Call& a) { return with_places(a, "#,##0", ".###"); }},
    {"DOLLAR", 1, 2, [](const Call& a) { return with_places(a, "¤#,##0", ".00"); }},
    {"CHAR", 1, 1, [](const Call& a) { return character(a, 255); }},
    {"UNICHAR", 1, 1, [](const Call& a) { return character(a, 0xFFFF); }},
    {"CODE", 1, 1, code},
    {"UNICODE", 1, 1, code},
});

}  // namespace

std::span<const Function> text_functions() { return functions; }

}  // namespace samovar::kettle::formula
