#include "operators/row_actions.hpp"

#include <utility>

#include "operators/sequential.hpp"

namespace samovar {
namespace {

class ActOnRows final : public Stage {
 public:
  ActOnRows(std::string description, std::vector<Expr> texts, std::unique_ptr<RowAction> action)
      : description_(std::move(description)), texts_(std::move(texts)), action_(std::move(action)) {}

  std::string describe() const override { return description_; }
  Effects effects() const override { return {.writes = true}; }
  bool rejects_input_rows() const override { return true; }

  void run(Ports& ports) override {
    while (const auto parcel = ports.read()) {
      Selection done;
      const auto pass_on = [&] {
        action_->settle(ports);
        if (!done.empty()) ports.emit(parcel->select(std::exchange(done, {})));
      };
      for_each_row(ports, *parcel, texts_, [&](size_t row, const std::vector<std::string>& texts) {
        ports.throw_if_cancelled();
        try {
          if (action_->act(ports, texts)) done.push_back(row);
        } catch (const Error& error) {
          pass_on();
          ports.emit_later([input = parcel->slice(row, 1), message = error.message](Output& output) {
            output.subject = input;
            output.errors.add(0, message);
          });
          // Without an error hop, nothing may be done for a later row.
          ports.wait_for_downstream();
        }
      });
      pass_on();
    }
    action_->finish(ports);
  }

 private:
  std::string description_;
  std::vector<Expr> texts_;
  std::unique_ptr<RowAction> action_;
};

}  // namespace

Stream act_on_rows(Builder& builder, const Stream& input, std::string description, std::vector<Expr> texts,
                   std::unique_ptr<RowAction> action) {
  return builder.add_passing(std::make_unique<ActOnRows>(std::move(description), std::move(texts), std::move(action)),
                             input);
}

}  // namespace samovar
