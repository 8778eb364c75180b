#pragma once

#include "data/value_settings.hpp"
#include "expr/expression.hpp"

namespace samovar {

// A value together with the field that describes it.
struct Operand {
  Field field;
  Expr value;  // Has the field's type, also where the column is still unconverted text.
};

// The fields of a row while a step is bound: at first those of its input, then as the step adds, changes and removes
// them. Steps read values only through this class, which is what makes lazy conversion work.
class Fields {
 public:
  // `settings` must outlive this object.
  Fields(Schema input, const ValueSettings& settings);

  const Schema& schema() const { return schema_; }
  size_t size() const { return schema_.size(); }

  Operand operator[](ColumnIndex index) const;
  // The operand in another type, by its own field's mask.
  Expr as(Type type, const Operand& operand) const;

  // A name that is taken gets a suffix.
  ColumnIndex append(Field field, Expr value);
  void replace(ColumnIndex index, Field field, Expr value);
  // For a change of name, format or ordering that leaves the value alone.
  Field& edit(ColumnIndex index) { return schema_[index]; }
  // Keeps these fields, in this order. One may be listed twice.
  void select(const std::vector<ColumnIndex>& indexes);
  void remove(ColumnIndex index);
  void keep_first(size_t count);

  // What each column holds.
  const std::vector<Expr>& stored() const { return stored_; }
  // Every value that was set and may fail, in that order. It is computed even if its field was removed again.
  const std::vector<Expr>& checks() const { return checks_; }

 private:
  const ValueSettings* settings_;
  Schema schema_;
  std::vector<Expr> stored_, checks_;
  mutable std::vector<Expr> converted_;
};

}  // namespace samovar
