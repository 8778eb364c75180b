#include "operators/side_by_side.hpp"

#include <algorithm>

namespace samovar {
namespace {

class SideBySide final : public Stage {
 public:
  SideBySide(size_t inputs, std::string uneven) : inputs_(inputs), uneven_(std::move(uneven)) {}

  std::string describe() const override { return "put rows side by side"; }

  void run(Ports& ports) override {
    std::vector<Batch> left(inputs_);
    while (true) {
      for (size_t i = 0; i < inputs_; ++i) {
        if (left[i].rows == 0) left[i] = ports.read(i).value_or(Parcel());
      }
      const auto [fewest, most] = std::ranges::minmax_element(left, {}, &Batch::rows);
      if (most->rows == 0) return;
      if (fewest->rows == 0) throw invalid("{}", uneven_);
      Batch batch{fewest->rows, {}, left[0].origins};
      for (Batch& part : left) {
        batch.columns.insert(batch.columns.end(), part.columns.begin(), part.columns.end());
        part = part.slice(batch.rows, part.rows - batch.rows);
      }
      ports.emit(std::move(batch));
    }
  }

 private:
  size_t inputs_;
  std::string uneven_;
};

}  // namespace

Stream side_by_side(Builder& builder, const std::vector<Stream>& inputs, std::string uneven) {
  Schema schema;
  for (const Stream& input : inputs) {
    for (const Field& field : input.schema) schema.append(field);
  }
  return builder.add(std::make_unique<SideBySide>(inputs.size(), std::move(uneven)), inputs, std::move(schema));
}

}  // namespace samovar
