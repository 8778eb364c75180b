#pragma once

#include "data/time/time_zone.hpp"
#include "expr/fields.hpp"

// OpenFormula as Kettle's Formula step has it. A null is the error #N/A, which is what an empty field gives.
namespace samovar::kettle::formula {

enum class Kind {
  Number,  // An integer, a number or a decimal. Arithmetic is in decimals.
  Text,
  Logical,
  DateTime,
  Day,
  Time,
  Mixed,  // A choice between two other kinds: `value` says whether a row takes the first branch.
};

struct Term {
  Kind kind = Kind::Text;
  Expr value = null_of(Type::String);
  bool is_field = false;  // The text of a date or a boolean is then Java's.
  std::vector<Term> branches;
};

constexpr bool is_date(Kind kind) { return kind >= Kind::DateTime && kind <= Kind::Time; }

inline Term number_term(Expr value) { return {Kind::Number, std::move(value)}; }
inline Term text_term(Expr value) { return {Kind::Text, std::move(value)}; }
inline Term logical_term(Expr value) { return {Kind::Logical, std::move(value)}; }
// Null where the condition is.
Term choice(const Expr& condition, const Term& if_true, const Term& if_false);
// Applies `work`, which gives one type, to each branch of a mixed term.
Expr for_each_branch(const Term& term, const std::function<Expr(const Term&)>& work);
Expr is_missing(const Term& term);

// The conversions between kinds. Text that is no number fails its row, unless `text_fallback` is given.
class Conversions {
 public:
  explicit Conversions(const ValueSettings& settings);

  Expr decimal(const Term& term, const Expr& text_fallback = nullptr) const;
  Expr real(const Term& term) const;
  // Without the fraction.
  Expr whole(const Term& term) const;
  Expr text(const Term& term) const;
  Expr logical(const Term& term) const;
  Expr date(const Term& term) const;
  // The formula's result as a field holds it.
  Expr stored(const Term& term, Type type) const;

  const ValueSettings& settings;
  const TimeZone zone;
};

// To the 40 places that formulas keep.
Expr quotient(const Expr& dividend, const Expr& divisor);
// Rounds down, but not what a quotient left just short of a whole number.
Expr floor_of(const Expr& decimal);

// `sign` is one of + - * / ^ & = <> < <= > >=.
Term operation(std::string_view sign, const Term& left, const Term& right, const Conversions& to);

// A function's arguments.
struct Call : Conversions {
  size_t size() const { return terms.size(); }
  const Term& operator[](size_t index) const { return terms[index]; }

  std::vector<Term> terms;
};

struct Function {
  static constexpr size_t any_number = SIZE_MAX;

  std::string_view name;
  size_t fewest, most;
  Term (*build)(const Call&);
};

std::span<const Function> logic_functions();
std::span<const Function> number_functions();
std::span<const Function> text_functions();
std::span<const Function> date_functions();

// Fails the rows where `condition` holds.
Expr unless(const Expr& condition, std::string message, const Expr& value);

// Throws for an error in the source, with its line and column.
Expr compile(std::string_view source, const Fields& fields, Type type, const ValueSettings& settings);

}  // namespace samovar::kettle::formula
