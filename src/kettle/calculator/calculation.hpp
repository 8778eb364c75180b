#pragma once

#include <array>

#include "data/time/time_zone.hpp"
#include "kettle/step.hpp"

// The functions of the Calculator step.
namespace samovar::kettle::calculator {

enum Slot { A, B, C };

// One line of the step while it is bound.
struct Call {
  StepContext& step;
  const Fields& fields;
  std::array<InputField, 3> names;
  const Field& result;
  bool fails_without_file;

  bool has(Slot slot) const { return !names[slot].empty(); }
  // Throws if the line names no such field.
  Operand operator[](Slot slot) const;
  Type type(Slot slot) const { return (*this)[slot].field.type; }
  // By the operand's own mask.
  Expr as(Type type, Slot slot) const { return fields.as(type, (*this)[slot]); }
  // As Java's toString, which most text functions use instead of the mask.
  Expr text(Slot slot) const;
  TimeZone zone() const;
};

struct Function {
  std::string_view code;
  Type default_type;
  std::function<Expr(const Call&)> bind;
};

std::vector<Function> number_functions();
std::vector<Function> date_functions();
std::vector<Function> text_functions();
std::vector<Function> file_functions();

}  // namespace samovar::kettle::calculator
