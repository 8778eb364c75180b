#include "operators/project_rejecting.hpp"

#include <numeric>

#include "operators/shape.hpp"

namespace samovar {
namespace {

class ProjectRejecting final : public Stage, public Shaped {
 public:
  ProjectRejecting(const Fields& fields, RejectedShape shape)
      : values_(fields.stored()), checks_(fields.checks()), shape_(std::move(shape)) {}

  std::string describe() const override { return "convert, and reject the rows that fail"; }

  Shape shape() const override { return row_wise({checks_, values_}); }

  void run(Ports& ports) override {
    while (std::optional<Parcel> parcel = ports.read()) {
      ports.emit_later([this, input = Batch(*parcel)](Output& output) { process(input, output); });
    }
  }

 private:
  void process(const Batch& input, Output& output) const {
    Evaluation evaluate(input, output.errors);
    if (shape_.input_fields) evaluate(checks_);
    Batch rows{input.rows, {}, input.origins};
    Selection shown(input.rows);
    std::iota(shown.begin(), shown.end(), 0);
    size_t seen = 0;
    for (const Expr& value : values_) {
      const Column column = evaluate(value);
      for (; seen < output.errors.all().size(); ++seen) shown[output.errors.all()[seen].row] = no_row;
      rows.columns.push_back(seen == 0 ? column : gather(column, shown));
    }
    output.ports[1] = seen == 0 ? rows : rows.select(output.errors.survivors(rows.rows));
    for (RowError& error : output.errors.all()) {
      if (!error.field.empty()) error.message = fmt::format("reading \"{}\": {}", error.field, error.message);
      error.field = shape_.blamed_field;
    }
    output.subject = shape_.input_fields ? input : rows;
    output.subject.columns.resize(shape_.input_fields.value_or(values_.size()));
  }

  std::vector<Expr> values_, checks_;
  RejectedShape shape_;
};

}  // namespace

RejectingStreams project_rejecting(Builder& builder, const Stream& input, const Fields& fields, RejectedShape shape) {
  const Schema rejected =
      shape.input_fields
          ? Schema({input.schema.begin(), input.schema.begin() + static_cast<ptrdiff_t>(*shape.input_fields)})
          : fields.schema();
  const std::vector<Stream> streams =
      builder.add(std::make_unique<ProjectRejecting>(fields, std::move(shape)), {input}, {rejected, fields.schema()});
  return {streams[0], streams[1]};
}

}  // namespace samovar
