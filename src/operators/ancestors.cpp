#include "operators/ancestors.hpp"

#include <algorithm>
#include <utility>

#include "data/column_builder.hpp"
#include "data/key_order.hpp"
#include "data/key_table.hpp"
#include "data/value_text.hpp"
#include "operators/sort.hpp"

namespace samovar {
namespace {

constexpr ColumnIndex parent_column = 0, child_column = 1, parent_key_column = 2, child_key_column = 3;

// The links are sorted by child.
class Ancestors final : public Stage {
 public:
  explicit Ancestors(std::vector<Expr> keys) : keys_(std::move(keys)) {}

  std::string describe() const override { return "find each row's ancestors"; }

  void prepare(size_t /*input*/, Parcel& parcel, RowErrors& errors) const override {
    for (Column& key : Evaluation(parcel, errors)(keys_)) parcel.columns.push_back(std::move(key));
  }

  void run(Ports& ports) override {
    Reservation memory(ports.run().memory);
    if (!read_links(ports, memory)) return;
    std::vector<Pair> pairs;
    for (const RowIndex link : link_of_child_) {
      add_pairs(link, pairs);
      if (pairs.size() < ports.run().batch_rows && link != link_of_child_.back()) continue;
      ports.emit_later([this, full = std::exchange(pairs, {})](Output& output) { output.ports[0] = rows_of(full); });
    }
  }

 private:
  struct Pair {
    RowIndex child, via;  // The ancestor is the parent in the link `via`, or with no_row the child itself.
    int64_t distance;
  };

  bool read_links(Ports& ports, Reservation& memory) {
    constexpr size_t bytes_for_each_link = 160;
    std::vector<Batch> batches;
    while (const auto parcel = ports.read()) {
      if (!memory.resize(memory.size() + parcel->value_bytes() + (parcel->rows * bytes_for_each_link))) {
        throw environment("its rows do not fit in the memory budget; raise it with --memory");
      }
      batches.push_back(*parcel);
    }
    if (batches.empty()) return false;
    links_ = concatenate(batches);
    KeyTable children;
    const Selection numbers = children.insert(links_.columns[child_key_column], links_.rows);
    link_of_child_.resize(children.size());
    for (RowIndex link = 0; link < links_.rows; ++link) link_of_child_[numbers[link]] = link;
    next_link_ = children.find(links_.columns[parent_key_column], links_.rows);
    for (RowIndex& next : next_link_) next = next == no_row ? no_row : link_of_child_[next];
    return true;
  }

  void add_pairs(RowIndex child, std::vector<Pair>& pairs) const {
    const auto first = std::ssize(pairs);
    pairs.push_back({child, no_row, 0});
    for (RowIndex link = child; link != no_row && !links_.columns[parent_column].is_null(link);
         link = next_link_[link]) {
      pairs.push_back({child, link, std::ssize(pairs) - first});
      if (std::cmp_greater(pairs.back().distance, link_of_child_.size())) {
        throw invalid("{} is its own ancestor", shown(plain_text(links_.columns[child_column], link)));
      }
    }
    const auto key = [parents = links_.columns[parent_key_column].view<Text>(),
                      own = links_.columns[child_key_column].view<Text>()[child]](const Pair& pair) {
      return pair.via == no_row ? own : parents[pair.via];
    };
    std::sort(pairs.begin() + first, pairs.end(),
              [&](const Pair& a, const Pair& b) { return compare_keys(key(a), key(b)) < 0; });
  }

  Batch rows_of(const std::vector<Pair>& pairs) const {
    Selection children(pairs.size()), vias(pairs.size());
    ColumnBuilder<int64_t> distances(pairs.size());
    for (size_t i = 0; i < pairs.size(); ++i) {
      children[i] = pairs[i].child;
      vias[i] = pairs[i].via;
      distances.set(i, pairs[i].distance);
    }
    const Column& child = links_.columns[child_column];
    return {pairs.size(),
            {gather_either(links_.columns[parent_column], vias, child, children), gather(child, children),
             distances.finish()}};
  }

  std::vector<Expr> keys_;
  Batch links_;
  Selection link_of_child_, next_link_;
};

}  // namespace

Stream ancestors(Builder& builder, const Stream& links, Field distance) {
  const Key parent{{column_at(links.schema, parent_column)}}, child{{column_at(links.schema, child_column)}};
  Schema schema = links.schema;
  schema.append(std::move(distance));
  std::vector keys{encode_key(parent, builder.settings()), encode_key(child, builder.settings())};
  return builder.add(std::make_unique<Ancestors>(std::move(keys)), {sort(builder, links, child)}, std::move(schema));
}

}  // namespace samovar
