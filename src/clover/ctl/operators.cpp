#include <cmath>

#include "clover/ctl/library.hpp"
#include "data/time/calendar.hpp"
#include "expr/convert.hpp"
#include "expr/functions/arithmetic.hpp"
#include "expr/functions/compare.hpp"
#include "expr/functions/logic.hpp"
#include "expr/functions/text.hpp"
#include "expr/lift.hpp"

namespace samovar::clover::ctl {
namespace {

using fn::Relation;

// CTL2 cuts every decimal result to this many digits.
constexpr int32_t decimal_digits = 32;

Decimal cut(const Decimal& value) { return value.round_to_precision(decimal_digits, Rounding::Down); }

// These wrap round, as Clover's do.
template <char Sign>
int64_t on_wholes(int64_t a, int64_t b) {
  const auto x = static_cast<uint64_t>(a), y = static_cast<uint64_t>(b);
  if (Sign != '/' && Sign != '%') return static_cast<int64_t>(Sign == '+' ? x + y : Sign == '-' ? x - y : x * y);
  if (b == 0) throw invalid("{} cannot be divided by zero", a);
  if (b == -1) return Sign == '/' ? static_cast<int64_t>(-x) : 0;
  return Sign == '/' ? a / b : a % b;
}

double on_numbers(char sign, double a, double b) {
  return sign == '+' ? a + b : sign == '-' ? a - b : sign == '*' ? a * b : sign == '/' ? a / b : std::fmod(a, b);
}

Decimal on_decimals(char sign, const Decimal& a, const Decimal& b) {
  if (sign == '/') return a.divide_to_precision(b, decimal_digits, Rounding::Down);
  return sign == '+' ? a + b : sign == '-' ? a - b : sign == '*' ? a * b : a % b;
}

// TL keeps the scale of the left side.
Decimal on_tl_decimal(char sign, const Decimal& a, const Value& b) {
  const int32_t scale = a.scale();
  if (b.kind == Kind::Number && (sign == '*' || sign == '/')) {
    return Decimal::exact(on_numbers(sign, a.shift(scale).to_double(), b.number))
        .rescale(0, Rounding::Down)
        .shift(-scale);
  }
  const Decimal right = b.kind == Kind::Number ? to_decimal(b).rescale(scale, Rounding::Down) : to_decimal(b);
  if (sign == '/') return a.divide(right, scale, b.kind == Kind::Decimal ? Rounding::HalfUp : Rounding::Down);
  return on_decimals(sign, a, right).rescale(scale, Rounding::Down);
}

void join_texts(const Call& call) {
  std::string& out = call.result.start_text();
  for (const Value* part : call.arguments) call.environment.append_text(out, *part);
}

// The left side's kind wins. CTL2 has widened both sides before.
template <char Sign>
void arithmetic(const Call& call) {
  const Value &a = call[0], &b = call[1];
  if (is_whole(a.kind) && is_numeric(b.kind))
    return call.result.set_whole(a.kind, on_wholes<Sign>(a.whole, is_whole(b.kind) ? b.whole : to_whole(b)));
  if (a.kind == Kind::Number && is_numeric(b.kind)) return call.give_number(on_numbers(Sign, a.number, to_number(b)));
  if (a.kind == Kind::Decimal && is_numeric(b.kind)) {
    return call.give_decimal(call.environment.is_tl() ? on_tl_decimal(Sign, a.decimal, b)
                                                      : cut(on_decimals(Sign, a.decimal, b.decimal)));
  }
  if (a.kind == Kind::String && Sign == '+') return join_texts(call);
  if (a.kind == Kind::Date && is_numeric(b.kind) && (Sign == '+' || Sign == '-')) {
    return call.give_date(
        add_days(call.date(0), on_wholes<Sign>(0, static_cast<int32_t>(to_whole(b))), call.environment.zone));
  }
  throw invalid("{} cannot be applied to a {} and a {}", Sign, kind_name(a.kind), kind_name(b.kind));
}

Expr text_column(const ColumnCall& call, size_t index) {
  const bool says_null = !call.environment.is_tl() || call.environment.version == Version::V23;
  const Expr text = is_whole(call.kinds[index]) ? convert(call[index], Type::String, {.mask = "0"}, {}) : call[index];
  return text->type == Type::String && call.kinds[index] != Kind::Null
             ? fn::if_null(text, constant_text_of(says_null ? "null" : "<null>"))
             : nullptr;
}

Expr join_columns(const ColumnCall& call) {
  const Expr left = text_column(call, 0), right = text_column(call, 1);
  return left && right ? fn::concatenate({left, right}) : nullptr;
}

template <char Sign>
Expr arithmetic_on_columns(const ColumnCall& call) {
  const Kind left = call.kinds[0], right = call.kinds[1];
  if (left == Kind::String && Sign == '+') return join_columns(call);
  if (left == Kind::Number && is_numeric(right)) {
    const auto operation = std::array{fn::add, fn::subtract, fn::multiply, fn::divide,
                                      fn::remainder}[std::string_view("+-*/%").find(Sign)];
    return fn::not_null(operation(call[0], convert(call[1], Type::Number, {}, {})), "null");
  }
  if (!is_whole(left) || !is_whole(right)) return nullptr;
  const auto compute = [shift = left == Kind::Integer ? 32 : 0](int64_t a, int64_t b) {
    return on_wholes<Sign>(a, b) << shift >> shift;
  };
  const Purity purity = Sign == '/' || Sign == '%' ? Purity::Partial : Purity::Total;
  return fn::not_null(lift(std::string(1, Sign), purity, compute, call[0], call[1]), "null");
}

void negate(const Call& call) {
  const Value& value = call[0];
  if (value.kind == Kind::Number) return call.give_number(-value.number);
  if (value.kind == Kind::Decimal) return call.give_decimal(-value.decimal);
  call.result.set_whole(value.kind, on_wholes<'-'>(0, value.whole));
}

// TL turns the right side into the left's kind, and counts all as greater than null.
int tl_order(const Call& call) {
  const Value &a = call[0], &b = call[1];
  if (a.kind == Kind::String && b.kind != Kind::String) {
    Value text;
    call.environment.append_text(text.start_text(), b);
    return compare(a, text);
  }
  if (b.is_null()) return 1;
  if (is_whole(a.kind) && is_numeric(b.kind) && !is_whole(b.kind))
    return compare(a, whole_value(Kind::Long, to_whole(b)));
  return is_collection(a.kind) && a.kind == b.kind ? static_cast<int>(!are_same(a, b)) : compare(a, b);
}

template <Relation Test>
void comparison(const Call& call) {
  constexpr bool is_equality = Test == Relation::Equal || Test == Relation::NotEqual;
  const Value &a = call[0], &b = call[1];
  const bool is_tl = call.environment.is_tl();
  if (a.is_null() || (b.is_null() && !is_tl)) {
    if (!is_equality || (call.environment.version == Version::V23 && !b.is_null()))
      throw invalid("null cannot be compared; test it with isnull() first");
    return call.give_flag((a.kind == b.kind) == (Test == Relation::Equal));
  }
  if (!is_tl && a.kind == Kind::Number && std::isunordered(a.number, b.number))
    return call.give_flag(Test == Relation::NotEqual);
  const int order = a.kind == b.kind && is_whole(a.kind) ? (a.whole > b.whole) - (a.whole < b.whole)
                    : is_tl                              ? tl_order(call)
                                                         : compare(a, b);
  call.give_flag((static_cast<int>(Test) & (order < 0 ? 1 : order == 0 ? 2 : 4)) != 0);
}

template <Relation Test>
Expr comparison_on_columns(const ColumnCall& call) {
  const Kind left = call.kinds[0], right = call.kinds[1];
  const bool is_equality =
      (Test == Relation::Equal || Test == Relation::NotEqual) && call.environment.version == Version::V4;
  if (left == Kind::Null || right == Kind::Null || is_collection(left) || call[0]->type != call[1]->type)
    return nullptr;
  if (is_equality && left != Kind::Number && left != Kind::Bytes)
    return fn::compare_as_sorted(Test, call[0], call[1], {}, {.empty_is_null = false});
  return is_equality ? nullptr : fn::not_null(fn::compare(Test, call[0], call[1]), "null");
}

// Where a value is passed or assigned as another kind.
void conversion(const Call& call) {
  const Value& value = call[0];
  if (value.kind == Kind::Number && call.kind == Kind::Decimal && !call.environment.is_tl())
    return call.give_decimal(cut(Decimal::exact(value.number)));
  if (value.kind == call.kind) return call.result.share(value);
  if (is_numeric(value.kind) && is_numeric(call.kind)) return convert_number(value, call.kind, call.result);
  if (value.kind == Kind::Long && call.kind == Kind::Date) return call.give(value.whole);
  if (value.kind == Kind::String && call.kind == Kind::Bytes) return call.give_text(value.text);
  throw invalid("a {} is needed, not a {}", kind_name(call.kind), kind_name(value.kind));
}

template <Type To>
Expr widened(const ColumnCall& call) {
  return is_whole(call.kinds[0]) ? convert(call[0], To, {}, {}) : nullptr;
}

void join_collections(const Call& call) {
  call.result.copy(call[0]);
  Collection& all = *call.result.collection;
  if (call[1].kind != call[0].kind) return all.add().copy(call[1]);
  const Collection& more = call.collection(1);
  for (size_t i = 0; i < more.items.size(); ++i)
    (call[0].kind == Kind::Map ? all.insert(more.keys[i]) : all.add()).copy(more.items[i]);
}

// In TL the empty string counts as null.
void is_null(const Call& call) {
  call.give_flag(!call.has(0) || (call.environment.is_tl() && call[0].kind == Kind::String && call.text(0).empty()));
}

constexpr auto functions = std::to_array<Builtin>({
    {"1 +(oo?)=", arithmetic<'+'>, arithmetic_on_columns<'+'>},
    {"1 -(o#)=", arithmetic<'-'>, arithmetic_on_columns<'-'>},
    {"2 +(##)=", arithmetic<'+'>, arithmetic_on_columns<'+'>},
    {"2 +(s?o?)s", join_texts, join_columns},
    {"2 +(o?s?)s", join_texts, join_columns},
    {"2 +(L=)=", join_collections},
    {"2 +(LE?)=", join_collections},
    {"2 +(M=)=", join_collections},
    {"2 -(##)=", arithmetic<'-'>, arithmetic_on_columns<'-'>},
    {"12 *(##)=", arithmetic<'*'>, arithmetic_on_columns<'*'>},
    {"12 /(##)=", arithmetic<'/'>, arithmetic_on_columns<'/'>},
    {"12 %(##)=", arithmetic<'%'>, arithmetic_on_columns<'%'>},
    {"12 -(#)=", negate},
    {"12 !(b)b", [](const Call& c) { c.give_flag(!c.flag(0)); },
     [](const ColumnCall& c) { return fn::is_false(c[0]); }},
    {"12 ==(o?o?)b", comparison<Relation::Equal>, comparison_on_columns<Relation::Equal>},
    {"12 !=(o?o?)b", comparison<Relation::NotEqual>, comparison_on_columns<Relation::NotEqual>},
    {"12 <(o?o?)b", comparison<Relation::Less>, comparison_on_columns<Relation::Less>},
    {"12 <=(o?o?)b", comparison<Relation::LessOrEqual>, comparison_on_columns<Relation::LessOrEqual>},
    {"12 >(o?o?)b", comparison<Relation::Greater>, comparison_on_columns<Relation::Greater>},
    {"12 >=(o?o?)b", comparison<Relation::GreaterOrEqual>, comparison_on_columns<Relation::GreaterOrEqual>},
    {"12 isnull(o?)b", is_null, [](const ColumnCall& c) { return fn::is_null(c[0], c.environment.is_tl()); }},

    // The compiler calls these.
    {"12 as integer(o!)i", conversion},
    {"12 as long(o!)l", conversion, widened<Type::Integer>},
    {"12 as number(o!)n", conversion, widened<Type::Number>},
    {"12 as decimal(o!)d", conversion, widened<Type::Decimal>},
    {"12 as string(o!)s", conversion},
    {"12 as boolean(o!)b", conversion},
    {"12 as date(o!)t", conversion},
    {"12 as byte(o!)y", conversion},
    {"12 as list(o!)L", conversion},
    {"12 as map(o!)M", conversion},
    {"12 as record(o!)R", conversion},
    {"12 as symbol(o!)u", conversion},
    {"12 as text(o!)s", join_texts},
    {"12 as any number(o!)=",
     [](const Call& c) {
       if (!is_numeric(c[0].kind)) throw invalid("a number is needed, not a {}", kind_name(c[0].kind));
       c.result.share(c[0]);
     }},
    {"12 as it is(o!)=", [](const Call& c) { c.result.share(c[0]); }, [](const ColumnCall& c) { return c[0]; }},
    {"1 as scaled(d!i)d",
     [](const Call& c) { c.give_decimal(c[0].decimal.rescale(static_cast<int32_t>(c.whole(1)), Rounding::Down)); }},
});

}  // namespace

std::span<const Builtin> operator_functions() { return functions; }

}  // namespace samovar::clover::ctl
