#include "operators/counter.hpp"

#include "data/column_builder.hpp"

namespace samovar {
namespace {

// Its second output is one row with how many values are used up, for the second input of the counter's next user.
class CountRows final : public Stage {
 public:
  CountRows(Counter used, bool follows, bool is_endless)
      : counter(std::move(used)), endless(is_endless), follows_(follows) {}

  std::string describe() const override { return fmt::format("count from {} by {}", counter.start, counter.increment); }

  void prune(std::span<const ColumnSet> wanted, std::span<ColumnSet> needed) override {
    needed[0].assign(wanted[0].begin(), wanted[0].end() - 1);
    if (follows_) needed[1] = {true};
  }

  void run(Ports& ports) override {
    const std::optional<Parcel> before = follows_ ? ports.read(1) : std::nullopt;
    int64_t used = before ? before->columns[0].view<int64_t>()[0] : 0;
    while (std::optional<Parcel> parcel = ports.read()) {
      const int64_t first = std::exchange(used, used + parcel->rows);
      ports.emit_later([this, first, batch = Batch(*std::move(parcel))](Output& output) {
        output.ports[0] = batch;
        output.ports[0].columns.push_back(values(first, batch.rows));
      });
    }
    ports.emit({1, {constant_column(used)}}, 1);
  }

  const Counter counter;
  const bool endless;

 private:
  Column values(int64_t first, size_t rows) const {
    const auto [start, step, limit] =
        std::tuple<Int128, Int128, Int128>(counter.start, counter.increment, counter.limit);
    const bool wraps = (step > 0 && limit > start) || (step < 0 && limit < start);
    const Int128 period = wraps ? ((limit - start) / step) + 1 : INT64_MAX;
    if (!wraps && !fits(start + (step * (first + rows - 1))))
      throw invalid("the counter is out of range for an integer");
    ColumnBuilder<int64_t> out(rows);
    Int128 place = first % period;
    for (size_t row = 0; row < rows; ++row) {
      out.set(row, static_cast<int64_t>(start + (step * place)));
      place = place + 1 == period ? 0 : place + 1;
    }
    return out.finish();
  }
  static bool fits(Int128 value) { return value >= INT64_MIN && value <= INT64_MAX; }

  bool follows_;
};

}  // namespace

Stream count_rows(Builder& builder, const Plan& plan, const Stream& input, Field field, const Counter& counter) {
  const Schema handed_on({{"used", Type::Integer}});
  std::vector<Stream> inputs{input};
  for (size_t node = plan.nodes.size(); node-- > 0 && inputs.size() == 1;) {
    const auto* other = dynamic_cast<const CountRows*>(plan.nodes[node].op.get());
    if (other == nullptr || other->counter.scope != counter.scope || other->counter.name != counter.name) continue;
    const std::string user = shown(plan.nodes[node].step->place.step);
    if (other->counter != counter)
      throw invalid("the step {} uses the counter {} with other settings", user, shown(counter.name));
    if (other->endless)
      throw unsupported("the counter {} cannot be shared with {}, whose rows never end", shown(counter.name), user);
    inputs.push_back({{node, 1}, handed_on});
  }
  Schema schema = input.schema;
  schema.append(std::move(field));
  Stream output = builder.add(std::make_unique<CountRows>(counter, inputs.size() > 1, input.endless), inputs,
                              {schema, handed_on})[0];
  output.order = input.order;
  return output;
}

}  // namespace samovar
