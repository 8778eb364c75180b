#pragma once

#include "engine/plan.hpp"
#include "expr/expression.hpp"

namespace samovar {

// Something that is done outside for each row, in order and on one thread.
class RowAction {
 public:
  virtual ~RowAction() = default;

  // Returns whether the row is passed on. An Error fails it.
  virtual bool act(Ports& ports, const std::vector<std::string>& texts) = 0;
  // Completes what was put off, before the rows so far are passed on.
  virtual void settle(Ports& /*ports*/) {}
  virtual void finish(Ports& /*ports*/) {}
};

// The action gets the values of `texts`, where null is "".
Stream act_on_rows(Builder& builder, const Stream& input, std::string description, std::vector<Expr> texts,
                   std::unique_ptr<RowAction> action);

}  // namespace samovar
