#include "data/masks/field_masks.hpp"
#include "expr/convert.hpp"
#include "expr/functions/arithmetic.hpp"
#include "expr/functions/compare.hpp"
#include "expr/functions/dates.hpp"
#include "expr/functions/logic.hpp"
#include "expr/functions/masked.hpp"
#include "expr/java/library.hpp"

namespace samovar::java {
namespace {

using fn::DatePart;

template <DatePart Part, int First = 0>
Expr part(const Call& a) {
  return fn::subtract(fn::date_part(Part, a[0], zone_of({}, a.settings)), fn::integer(First));
}

Expr millis_of(const Expr& date) { return convert(date, Type::Integer, {}, {}); }

constexpr auto methods = std::to_array<Method>({
    {"Date::new()t", [](const Call&) { return fn::now(); }},
    {"Date::new(l)t", [](const Call& a) { return convert(a[0], Type::Date, {}, {}); }},
    {"System::currentTimeMillis()l", [](const Call&) { return millis_of(fn::now()); }},
    {"Date.getTime()l", [](const Call& a) { return millis_of(a[0]); }},
    {"Date.getYear()i", part<DatePart::Year, 1900>},
    {"Date.getMonth()i", part<DatePart::Month, 1>},
    {"Date.getDate()i", part<DatePart::Day>},
    {"Date.getDay()i", part<DatePart::Weekday, 1>},
    {"Date.getHours()i", part<DatePart::Hour>},
    {"Date.getMinutes()i", part<DatePart::Minute>},
    {"Date.getSeconds()i", part<DatePart::Second>},
    {"Date.before(t)z", [](const Call& a) { return fn::compare(fn::Relation::Less, a[0], a[1]); }},
    {"Date.after(t)z", [](const Call& a) { return fn::compare(fn::Relation::Greater, a[0], a[1]); }},
    {"SimpleDateFormat::new(s)f", [](const Call& a) { return a[0]; }},
    {"SimpleDateFormat.format(t)s", [](const Call& a) { return fn::write_masked(a[1], a[0], {}, a.settings); }},
    {"SimpleDateFormat.format(l)s",
     [](const Call& a) { return fn::write_masked(convert(a[1], Type::Date, {}, {}), a[0], {}, a.settings); }},
    {"SimpleDateFormat.parse(s)t",
     [](const Call& a) { return fn::read_date(a[1], a[0], {.lenient_date = true}, a.settings); }},
});

}  // namespace

std::span<const Method> date_methods() { return methods; }

}  // namespace samovar::java
