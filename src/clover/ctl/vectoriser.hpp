#pragma once

#include "clover/ctl/program.hpp"
#include "data/schema.hpp"

namespace samovar::clover::ctl {

// What a function does to each row, as expressions over the inputs' columns.
struct ColumnPlan {
  std::vector<Expr> steps;                 // All that may fail, in the order of the source.
  std::vector<std::vector<Expr>> outputs;  // The fields of each output record.
  Expr result;
};

// Nothing if the function needs the interpreter: if it has a loop or an effect, or if a row may depend on those before
// it. `rows` has the fields of the inputs side by side. The plan refers to the program.
std::optional<ColumnPlan> vectorise(const Program& program, const Function& function, const Schema& rows,
                                    bool resets_outputs);

}  // namespace samovar::clover::ctl
