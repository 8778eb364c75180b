#include "kettle/calculator/calculation.hpp"

#include "data/masks/field_masks.hpp"
#include "expr/functions/java_text.hpp"

namespace samovar::kettle::calculator {

Operand Call::operator[](Slot slot) const {
  if (!has(slot)) throw invalid("the calculation of {} needs its field {}", shown(result.name), "ABC"[slot]);
  return require(fields, names[slot]);
}

Expr Call::text(Slot slot) const { return fn::java_text((*this)[slot].value, step.settings()); }

TimeZone Call::zone() const { return zone_of({}, step.settings()); }

}  // namespace samovar::kettle::calculator
