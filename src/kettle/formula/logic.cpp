#include "expr/functions/logic.hpp"

#include "expr/functions/arithmetic.hpp"
#include "expr/functions/compare.hpp"
#include "expr/functions/compiled.hpp"
#include "kettle/formula/term.hpp"

namespace samovar::kettle::formula {
namespace {

constexpr size_t many = Function::any_number;

Term truth(bool value) { return logical_term(fn::boolean(value)); }

// The tests after the first that gives `decisive`, or null, are not computed.
Term first_decisive(const std::vector<Expr>& tests, bool decisive) {
  Term result = truth(!decisive);
  for (size_t i = tests.size(); i-- > 0;)
    result = decisive ? choice(tests[i], truth(true), result) : choice(tests[i], result, truth(false));
  return result;
}

std::vector<Expr> conditions(const Call& call) {
  std::vector<Expr> all;
  for (const Term& term : call.terms) all.push_back(call.logical(term));
  return all;
}

Term exclusive_or(const Call& call) {
  Expr result = fn::boolean(false);
  for (const Expr& condition : conditions(call)) result = fn::compare(fn::Relation::NotEqual, result, condition);
  return logical_term(result);
}

Term is_in(const Call& call) {
  std::vector<Expr> tests;
  for (size_t i = 1; i < call.size(); ++i) tests.push_back(operation("=", call[0], call[i], call).value);
  return first_decisive(tests, true);
}

Term choose_by_index(const Call& call) {
  const Expr index = call.whole(call[0]);
  Term result = call.terms.back();
  const Expr is_outside =
      fn::either(fn::compare(fn::Relation::Less, index, fn::integer(1)),
                 fn::compare(fn::Relation::GreaterOrEqual, index, fn::integer(std::ssize(call.terms))));
  const Expr checked = unless(is_outside, "the index of CHOOSE is out of range", index);
  for (size_t i = call.size() - 2; i > 0; --i)
    result = choice(fn::compare(fn::Relation::Equal, checked, fn::integer(static_cast<int64_t>(i))), call[i], result);
  return result;
}

Expr is_a(const Term& term, Kind kind) {
  return for_each_branch(
      term, [&](const Term& one) { return fn::null_if(fn::is_null(one.value), fn::boolean(one.kind == kind)); });
}

// An error does not fail the row here. Where there is none, the result is `otherwise`.
Term if_error(const Term& term, bool result, const Expr& otherwise) {
  return logical_term(choose(fn::fails(is_missing(term)), fn::boolean(result), otherwise));
}

Term is_not_available(const Call& a) { return if_error(a[0], false, is_missing(a[0])); }
Term is_text(const Call& a) { return if_error(a[0], false, fn::if_null(is_a(a[0], Kind::Text), fn::boolean(false))); }

template <bool Blank>
Term count(const Call& call) {
  Expr sum = fn::integer(0);
  for (const Term& term : call.terms) {
    const Expr is_absent = Blank ? is_missing(term) : fn::is_null(call.decimal(term, null_of(Type::Decimal)));
    sum = fn::add(sum, choose(is_absent, fn::integer(Blank ? 1 : 0), fn::integer(Blank ? 0 : 1)));
  }
  return number_term(sum);
}

constexpr auto functions = std::to_array<Function>({
    {"TRUE", 0, 0, [](const Call&) { return truth(true); }},
    {"FALSE", 0, 0, [](const Call&) { return truth(false); }},
    {"NA", 0, 0, [](const Call&) { return Term(); }},
    {"NULL", 0, 0, [](const Call&) { return Term(); }},
    {"ERROR", 1, 2,
     [](const Call& a) {
       return text_term(fn::failure(Type::String, fn::known_text(a[0].value).value_or("ERROR was called")));
     }},
    {"IF", 2, 3, [](const Call& a) { return choice(a.logical(a[0]), a[1], a.size() > 2 ? a[2] : truth(false)); }},
    {"IFNA", 2, 2, [](const Call& a) { return choice(is_missing(a[0]), a[1], a[0]); }},
    {"CHOOSE", 3, many, choose_by_index},
    {"AND", 1, many, [](const Call& a) { return first_decisive(conditions(a), false); }},
    {"OR", 1, many, [](const Call& a) { return first_decisive(conditions(a), true); }},
    {"XOR", 1, many, exclusive_or},
    {"NOT", 1, 1, [](const Call& a) { return choice(a.logical(a[0]), truth(false), truth(true)); }},
    {"EQUALS", 2, 2, is_in},
    {"IN", 2, many, is_in},
    {"ISNA", 1, 1, is_not_available},
    {"ISBLANK", 1, 1, is_not_available},
    {"ISERROR", 1, 1, [](const Call& a) { return if_error(a[0], true, is_missing(a[0])); }},
    {"ISERR", 1, 1, [](const Call& a) { return if_error(a[0], true, fn::boolean(false)); }},
    {"ISTEXT", 1, 1, is_text},
    {"ISNONTEXT", 1, 1, [](const Call& a) { return logical_term(fn::is_false(is_text(a).value)); }},
    {"ISNUMBER", 1, 1, [](const Call& a) { return logical_term(is_a(a[0], Kind::Number)); }},
    {"ISLOGICAL", 1, 1, [](const Call& a) { return logical_term(is_a(a[0], Kind::Logical)); }},
    {"ISREF", 1, 1,
     [](const Call& a) { return logical_term(fn::null_if(is_missing(a[0]), fn::boolean(a[0].is_field))); }},
    {"COUNT", 1, many, count<false>},
    {"COUNTBLANK", 1, many, count<true>},
    {"COUNTA", 1, many, [](const Call& a) { return number_term(fn::integer(std::ssize(a.terms))); }},
});

}  // namespace

std::span<const Function> logic_functions() { return functions; }

}  // namespace samovar::kettle::formula
