#include "operators/check_rows.hpp"

#include <algorithm>

#include "operators/shape.hpp"

namespace samovar {
namespace {

// A stage, as the rejects of a transform would have all its input's fields.
class CheckRows final : public Stage, public Shaped {
 public:
  CheckRows(std::vector<Expr> checks, size_t kept) : checks_(std::move(checks)), kept_(kept) {}

  std::string describe() const override { return fmt::format("apply {} checks", checks_.size()); }

  Shape shape() const override { return row_wise({checks_}); }

  void prune(std::span<const ColumnSet> wanted, std::span<ColumnSet> needed) override {
    std::copy(wanted[0].begin(), wanted[0].end(), needed[0].begin());
    mark_columns(checks_, needed[0]);
  }

  void run(Ports& ports) override {
    while (auto parcel = ports.read()) {
      ports.emit_later([this, batch = *std::move(parcel)](Output& output) {
        Evaluation(batch, output.errors)(checks_);
        Batch& rows = output.subject = batch;
        rows.columns.resize(kept_);
        output.ports[0] = output.errors.empty() ? rows : rows.select(output.errors.survivors(rows.rows));
      });
    }
  }

 private:
  std::vector<Expr> checks_;
  size_t kept_;
};

}  // namespace

Stream check_rows(Builder& builder, const Stream& input, std::vector<Expr> checks, size_t kept) {
  Schema schema({input.schema.begin(), input.schema.begin() + static_cast<ptrdiff_t>(kept)});
  Stream output = builder.add(std::make_unique<CheckRows>(std::move(checks), kept), {input}, std::move(schema));
  output.order = input.order;
  return output;
}

}  // namespace samovar
