#include "kettle/kept_rows.hpp"

#include "base/strings.hpp"
#include "operators/hops.hpp"
#include "operators/sequential.hpp"

namespace samovar::kettle {
namespace {

class ReadRows final : public Stage {
 public:
  explicit ReadRows(ResultRows rows) : rows_(std::move(rows)) {}

  std::string describe() const override { return "get the rows of the result"; }

  void run(Ports& ports) override {
    for_each_batch(rows_, [&](const Schema&, const Batch& batch) { ports.emit(batch); });
  }

 private:
  ResultRows rows_;
};

struct LateRows final : Stage {
  explicit LateRows(std::shared_ptr<const ResultRows> later) : rows(std::move(later)) {}

  std::string describe() const override { return "get rows whose fields the run decides"; }
  void run(Ports& /*ports*/) override {}

  std::shared_ptr<const ResultRows> rows;
};

}  // namespace

void for_each_batch(const ResultRows& rows, const std::function<void(const Schema&, const Batch&)>& visit) {
  for (const auto& part : rows.parts()) {
    for (size_t i = 0; i < part->batches.size(); ++i) visit(part->schema, part->batches.read(i));
  }
}

Stream read_rows(Builder& builder, const ResultRows& rows, Schema fallback) {
  if (rows.empty()) return empty_stream(builder, std::move(fallback));
  const Schema& schema = rows.parts().front()->schema;
  for (const auto& part : rows.parts()) {
    if (part->schema.storage_types() == schema.storage_types()) continue;
    throw invalid("the result rows differ: some have the fields {}, and others {}", join(schema.names(), ", "),
                  join(part->schema.names(), ", "));
  }
  return builder.add(std::make_unique<ReadRows>(rows), {}, schema);
}

ResultRows read_all(Ports& ports, size_t input, const Schema& schema) {
  const auto part = std::make_shared<ResultRows::Part>(schema, ports.run());
  while (const auto parcel = ports.read(input)) part->append(*parcel);
  return ResultRows(part);
}

std::shared_ptr<const ResultRows> keep_rows(Builder& builder, const Stream& stream) {
  const auto rows = std::make_shared<ResultRows>();
  add_sink(builder, stream, "keep the rows", {},
           [rows, schema = stream.schema](Ports& ports) { *rows = read_all(ports, 0, schema); });
  return rows;
}

Stream late_rows(Builder& builder, std::shared_ptr<const ResultRows> rows, Schema fallback) {
  return builder.add(std::make_unique<LateRows>(std::move(rows)), {}, std::move(fallback));
}

std::shared_ptr<const ResultRows> rows_behind(const Plan& plan, const Stream& stream) {
  const auto* late = dynamic_cast<const LateRows*>(plan.nodes[stream.id.node].op.get());
  return late == nullptr ? nullptr : late->rows;
}

}  // namespace samovar::kettle
