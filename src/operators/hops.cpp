#include "operators/hops.hpp"

#include <algorithm>
#include <utility>

#include "operators/project.hpp"
#include "operators/route.hpp"
#include "operators/shape.hpp"

namespace samovar {
namespace {

class Concatenate final : public Stage, public Shaped {
 public:
  explicit Concatenate(const std::vector<Stream>& inputs) : by_arrival_(std::ranges::any_of(inputs, &Stream::endless)) {
    for (const Stream& input : inputs) schemas_.push_back(input.schema);
  }

  std::string describe() const override { return by_arrival_ ? "gather by arrival" : "concatenate"; }

  Shape shape() const override { return {by_arrival_ ? Shape::Kind::Whole : Shape::Kind::InTurn}; }

  void prune(std::span<const ColumnSet> wanted, std::span<ColumnSet> needed) override {
    wanted_ = wanted[0];
    for (size_t input = 0; input < schemas_.size(); ++input) {
      require_match(input);
      std::copy_n(wanted_.begin(), std::min(wanted_.size(), needed[input].size()), needed[input].begin());
    }
  }

  void run(Ports& ports) override {
    for (size_t input = 0; input < (by_arrival_ ? 1 : schemas_.size()); ++input) {
      while (auto parcel = by_arrival_ ? ports.read_any() : ports.read(input)) {
        parcel->columns.resize(wanted_.size());
        for (ColumnIndex i = 0; i < wanted_.size(); ++i) {
          if (!wanted_[i]) parcel->columns[i] = Column(schemas_.front()[i].storage());
        }
        ports.emit(*std::move(parcel));
      }
    }
  }

 private:
  void require_match(size_t input) const {
    const Schema& first = schemas_.front();
    const Schema& other = schemas_[input];
    const bool reads_all = !wanted_.empty() && std::ranges::count(wanted_, false) == 0;
    for (ColumnIndex i = 0; i < std::max(first.size(), other.size()); ++i) {
      if (i < first.size() ? !wanted_[i] : !reads_all) continue;
      if (i < first.size() && i < other.size() && first[i].type == other[i].type) continue;
      const auto field = [i](const Schema& schema) {
        return i < schema.size() ? fmt::format("\"{}\" ({})", schema[i].name, type_name(schema[i].type)) : "missing";
      };
      throw invalid(
          "its inputs differ: field {} is {} in the first and {} in input {}\n"
          "  Inputs are matched by position. Give them the same fields in the same order.",
          i + 1, field(first), field(other), input + 1);
    }
  }

  bool by_arrival_;
  std::vector<Schema> schemas_;
  ColumnSet wanted_;
};

class Distribute final : public Stage {
 public:
  explicit Distribute(std::vector<size_t> turns) : turns_(std::move(turns)) {}

  std::string describe() const override { return fmt::format("distribute in {} turns", turns_.size()); }

  void prune(std::span<const ColumnSet> wanted, std::span<ColumnSet> needed) override {
    wanted_.assign(wanted.begin(), wanted.end());
    needed[0] = union_of(wanted);
  }

  void run(Ports& ports) override {
    size_t turn = 0;
    while (auto parcel = ports.read()) {
      const size_t first = std::exchange(turn, (turn + parcel->rows) % turns_.size());
      ports.emit_later([this, first, batch = *std::move(parcel)](Output& output) {
        std::vector<Selection> rows(wanted_.size());
        for (RowIndex row = 0; row < batch.rows; ++row) rows[turns_[(first + row) % turns_.size()]].push_back(row);
        for (size_t port = 0; port < rows.size(); ++port) {
          output.ports[port] = select_wanted(batch, rows[port], wanted_[port]);
        }
      });
    }
  }

 private:
  std::vector<size_t> turns_;
  std::vector<ColumnSet> wanted_;
};

class NoRows final : public Stage {
 public:
  std::string describe() const override { return "no rows"; }
  void run(Ports& /*ports*/) override {}
};

bool is_stored_alike(const Schema& a, const Schema& b) {
  for (ColumnIndex i = 0; i < std::min(a.size(), b.size()); ++i) {
    if (a[i].unconverted != b[i].unconverted) return false;
  }
  return true;
}

}  // namespace

Stream concatenate(Builder& builder, std::vector<Stream> inputs) {
  if (std::ranges::all_of(inputs, &Stream::has_no_rows)) return inputs.empty() ? empty_stream(builder, {}) : inputs[0];
  std::erase_if(inputs, [](const Stream& input) { return input.has_no_rows; });
  if (inputs.size() == 1) return inputs.front();
  if (!std::ranges::all_of(inputs,
                           [&](const Stream& input) { return is_stored_alike(input.schema, inputs[0].schema); })) {
    for (Stream& input : inputs) input = convert_all(builder, input);
  }
  return builder.add(std::make_unique<Concatenate>(inputs), inputs, inputs.front().schema);
}

std::vector<Stream> distribute(Builder& builder, const Stream& input, std::vector<size_t> turns) {
  const std::vector<Schema> schemas(std::ranges::max(turns) + 1, input.schema);
  if (schemas.size() == 1) return {input};
  std::vector<Stream> outputs = builder.add(std::make_unique<Distribute>(std::move(turns)), {input}, schemas);
  for (Stream& output : outputs) output.order = input.order;
  return outputs;
}

Stream empty_stream(Builder& builder, Schema schema) {
  Stream stream = builder.add(std::make_unique<NoRows>(), {}, std::move(schema));
  stream.has_no_rows = true;
  return stream;
}

}  // namespace samovar
