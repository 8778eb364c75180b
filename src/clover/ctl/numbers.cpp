#include <algorithm>
#include <cmath>
#include <numbers>

#include "clover/ctl/library.hpp"
#include "expr/functions/arithmetic.hpp"

namespace samovar::clover::ctl {
namespace {

template <double (*Real)(double)>
void real(const Call& call) {
  call.give_number(Real(to_number(call[0])));
}

void power(const Call& call) { call.give_number(std::pow(to_number(call[0]), to_number(call[1]))); }

void decimal_power(const Call& call) {
  const int64_t exponent = to_whole(call[1]);
  if (exponent < 0 || exponent > INT32_MAX) throw invalid("the exponent {} is out of range for a decimal", exponent);
  call.give_decimal(call[0].decimal.power(static_cast<uint32_t>(exponent)));
}

template <Rounding Mode>
void round_decimal(const Call& call) {
  call.give_decimal(fn::round(call[0].decimal, call.has(1) ? call.whole(1) : 0, Mode));
}

void round_whole(const Call& call) {
  Value rounded;
  rounded.set_decimal(fn::round(Decimal(call.whole(0)), std::min<int64_t>(call.whole(1), 0), Rounding::HalfUp));
  call.give(to_whole(rounded));
}

// In binary arithmetic, so 1.005 rounds down.
void round_number(const Call& call) {
  const double unit = std::pow(10.0, static_cast<double>(std::abs(call.whole(1)))), value = call.number(0);
  const auto nearest = [](double x) { return std::fabs(x) < 0x1p62 ? static_cast<double>(fn::java_round(x)) : x; };
  call.give_number(call.whole(1) > 0 ? nearest(value * unit) / unit : nearest(value / unit) * unit);
}

int64_t sign_of(const Value& value) { return compare(value, whole_value(Kind::Integer, 0)); }

void absolute(const Call& call) {
  if (call.kind == Kind::Number) return call.give_number(std::fabs(to_number(call[0])));
  if (call.kind == Kind::Decimal) return call.give_decimal(call[0].decimal.abs());
  call.give(call.whole(0) < 0 ? static_cast<int64_t>(-static_cast<uint64_t>(call.whole(0))) : call.whole(0));
}

// Nulls are skipped.
template <int Side>
void extreme(const Call& call) {
  const Value* best = nullptr;
  const auto consider = [&](const Value& value) {
    if (!value.is_null() && (best == nullptr || compare(value, *best) * Side > 0)) best = &value;
  };
  if (call.size() == 1 && call.collection(0).items.empty())
    throw invalid("an empty list has no smallest or largest item");
  if (call.size() == 1) std::ranges::for_each(call.collection(0).items, consider);
  for (size_t i = 0; call.size() == 2 && i < 2; ++i) consider(call[i]);
  if (best != nullptr) call.result.share(*best);
}

int64_t shift_of(const Call& call) { return call.whole(1) & (call[0].kind == Kind::Integer ? 31 : 63); }

void bit_and(const Call& c) { c.give(c.whole(0) & c.whole(1)); }
void bit_or(const Call& c) { c.give(c.whole(0) | c.whole(1)); }
void bit_xor(const Call& c) { c.give(c.whole(0) ^ c.whole(1)); }
void bit_not(const Call& c) { c.give(~c.whole(0)); }
void shift_left(const Call& c) { c.give(c.whole(0) << shift_of(c)); }
void shift_right(const Call& c) { c.give(c.whole(0) >> shift_of(c)); }
void bit_set(const Call& c) {
  c.give(c.flag(2) ? c.whole(0) | (int64_t{1} << shift_of(c)) : c.whole(0) & ~(int64_t{1} << shift_of(c)));
}

constexpr auto functions = std::to_array<Builtin>({
    {"12 pi()n", [](const Call& c) { c.give_number(std::numbers::pi); }},
    {"12 e()n", [](const Call& c) { c.give_number(std::numbers::e); }},
    {"12 sqrt(#)n", real<std::sqrt>},
    {"12 log(#)n", real<std::log>},
    {"12 log10(#)n", real<std::log10>},
    {"12 exp(#)n", real<std::exp>},
    {"2 sin(#)n", real<std::sin>},
    {"2 cos(#)n", real<std::cos>},
    {"2 tan(#)n", real<std::tan>},
    {"2 asin(#)n", real<std::asin>},
    {"2 acos(#)n", real<std::acos>},
    {"2 atan(#)n", real<std::atan>},
    {"2 toDegrees(#)n", [](const Call& c) { c.give_number(to_number(c[0]) * 180 / std::numbers::pi); }},
    {"2 toRadians(#)n", [](const Call& c) { c.give_number(to_number(c[0]) / 180 * std::numbers::pi); }},
    {"12 pow(nn)n", power},
    {"2 pow(dd)d", decimal_power},
    {"2 floor(n)n", real<std::floor>},
    {"2 floor(d)d", round_decimal<Rounding::Floor>},
    {"2 ceil(n)n", real<std::ceil>},
    {"2 ceil(d)d", round_decimal<Rounding::Ceiling>},
    {"12 round(n)l", [](const Call& c) { c.give(fn::java_round(c.number(0))); }},
    {"2 round(ii)i", round_whole},
    {"2 round(li)l", round_whole},
    {"2 round(ni)n", round_number},
    {"2 round(d;i)d", round_decimal<Rounding::HalfUp>},
    {"2 roundHalfToEven(d;i)d", round_decimal<Rounding::HalfEven>},
    {"1 abs(#)n", absolute},
    {"2 abs(#)=", absolute},
    {"1 as positive(#)=", absolute},
    {"2 signum(i)i", [](const Call& c) { c.give(sign_of(c[0])); }},
    {"2 signum(l)l", [](const Call& c) { c.give(sign_of(c[0])); }},
    {"2 signum(n)n", [](const Call& c) { c.give_number(static_cast<double>(sign_of(c[0]))); }},
    {"2 signum(d)i", [](const Call& c) { c.give(sign_of(c[0])); }},
    {"2 min(#?#?)=", extreme<-1>},
    {"2 min(L)E", extreme<-1>},
    {"2 max(#?#?)=", extreme<1>},
    {"2 max(L)E", extreme<1>},
    {"2 bitAnd(ii)i", bit_and},
    {"12 bit_and|bitAnd(ll)l", bit_and},
    {"2 bitOr(ii)i", bit_or},
    {"12 bit_or|bitOr(ll)l", bit_or},
    {"2 bitXor(ii)i", bit_xor},
    {"12 bit_xor|bitXor(ll)l", bit_xor},
    {"2 bitNegate(i)i", bit_not},
    {"12 bit_invert|bitNegate(l)l", bit_not},
    {"2 bitLShift(ii)i", shift_left},
    {"12 bit_lshift|bitLShift(ll)l", shift_left},
    {"2 bitRShift(ii)i", shift_right},
    {"12 bit_rshift|bitRShift(ll)l", shift_right},
    {"2 bitSet(iib)i", bit_set},
    {"12 bit_set|bitSet(lib)l", bit_set},
    {"12 bit_is_set|bitIsSet(li)b", [](const Call& c) { c.give_flag((c.whole(0) >> shift_of(c) & 1) != 0); }},
});

}  // namespace

std::span<const Builtin> number_functions() { return functions; }

}  // namespace samovar::clover::ctl
