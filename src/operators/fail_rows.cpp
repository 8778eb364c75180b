#include "operators/fail_rows.hpp"

#include "operators/shape.hpp"

namespace samovar {
namespace {

class FailRows final : public Transform, public Shaped {
 public:
  FailRows(std::string message, std::string field) : message_(std::move(message)), field_(std::move(field)) {}

  std::string describe() const override { return "reject every row"; }
  Shape shape() const override { return row_wise({}); }

  void process(const Batch& input, Output& output) const override {
    for (size_t row = 0; row < input.rows; ++row) output.errors.add(row, message_, field_);
  }

 private:
  std::string message_, field_;
};

}  // namespace

Stream fail_rows(Builder& builder, const Stream& input, std::string message, std::string field) {
  return builder.add_passing(std::make_unique<FailRows>(std::move(message), std::move(field)), input);
}

}  // namespace samovar
