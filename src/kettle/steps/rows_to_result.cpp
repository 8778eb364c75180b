#include "kettle/document_run.hpp"
#include "kettle/step.hpp"
#include "operators/project.hpp"

namespace samovar::kettle {
namespace {

class KeepRows final : public Stage {
 public:
  KeepRows(DocumentRun& run, Schema schema) : run_(run), order_(run.next_order()), schema_(std::move(schema)) {}

  std::string describe() const override { return "copy rows to the result"; }

  void run(Ports& ports) override {
    const auto part = std::make_shared<ResultRows::Part>(schema_, ports.run());
    while (auto parcel = ports.read()) {
      if (run_.caller() != nullptr) part->append(*parcel);
      ports.emit(*std::move(parcel));
    }
    run_.add_rows(order_, ResultRows(part));
  }

 private:
  DocumentRun& run_;
  size_t order_;
  Schema schema_;
};

void bind(const NoOptions& /*options*/, StepContext& step) {
  const Stream rows = convert_all(step, step.input());
  step.emit(step.add_passing(std::make_unique<KeepRows>(step.transformation(), rows.schema), rows));
}

const Step registration =
    define_step("RowsToResult", bind).doc("Hands its rows to the next job entry, and passes them on.");

}  // namespace
}  // namespace samovar::kettle
