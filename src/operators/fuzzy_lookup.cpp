#include "operators/fuzzy_lookup.hpp"

#include <unordered_map>

#include "data/column_builder.hpp"
#include "expr/functions/utf16.hpp"

namespace samovar {
namespace {

struct Candidates {
  explicit Candidates(MemoryBudget& budget) : memory(budget) {}

  Reservation memory;
  Batch rows;
  std::vector<std::u16string> keys;
  std::unordered_map<std::string_view, RowIndex> by_key;
};

struct Found {
  RowIndex row = no_row;
  double measure = 0;
  std::string texts;
};

class FuzzyLookup final : public Stage {
 public:
  FuzzyLookup(FuzzyRule rule, std::vector<Type> types) : rule_(std::move(rule)), types_(std::move(types)) {}

  std::string describe() const override {
    return rule_.separator ? "list similar texts" : "look up the most similar text";
  }

  void run(Ports& ports) override {
    const std::shared_ptr<const Candidates> candidates = read_candidates(ports);
    // Few rows a task, as each is compared with every candidate.
    const size_t share = rule_.measure == nullptr ? SIZE_MAX : (size_t{1} << 20) / (candidates->rows.rows + 1) + 1;
    while (const std::optional<Parcel> parcel = ports.read(0)) {
      for (size_t first = 0, count = 0; first < parcel->rows; first += count) {
        count = std::min(share, parcel->rows - first);
        ports.emit_later([this, candidates, batch = parcel->slice(first, count)](Output& output) {
          output.ports[0] = look_up(*candidates, batch);
        });
      }
    }
  }

 private:
  std::shared_ptr<Candidates> read_candidates(Ports& ports) const {
    auto all = std::make_shared<Candidates>(ports.run().memory);
    std::vector<Batch> batches(1);
    for (const Type type : types_) batches[0].columns.emplace_back(type);
    while (std::optional<Parcel> parcel = ports.read(1)) {
      if (!all->memory.resize(all->memory.size() + (3 * parcel->value_bytes()) +
                              (parcel->rows * (64 + (32 * types_.size()))))) {
        throw environment("the lookup rows do not fit the memory budget; raise it with --memory");
      }
      batches.push_back(*std::move(parcel));
    }
    all->rows = concatenate(batches);
    const ColumnView<Text> keys = all->rows.columns[0].view<Text>();
    for (RowIndex row = 0; row < all->rows.rows; ++row) {
      if (rule_.measure != nullptr) {
        all->keys.push_back(fn::to_utf16(keys[row].view()));
      } else if (!keys.is_null(row)) {
        all->by_key.emplace(keys[row].view(), row);
      }
    }
    return all;
  }

  Found find(const Candidates& candidates, std::string_view text) const {
    if (rule_.measure == nullptr) {
      const auto same = candidates.by_key.find(text);
      return {same == candidates.by_key.end() ? no_row : same->second};
    }
    const std::u16string key = fn::to_utf16(text);
    Found found;
    double most = rule_.most;
    for (RowIndex row = 0; row < candidates.keys.size(); ++row) {
      const std::u16string& other = candidates.keys[row];
      if (rule_.is_distance && std::abs(std::ssize(other) - std::ssize(key)) > most) continue;
      const double measure = rule_.measure(other, key);
      if (!(measure >= rule_.least && measure <= most)) continue;
      if (rule_.separator) {
        found.texts.append(found.row == no_row ? "" : *rule_.separator)
            .append(candidates.rows.columns[1].view<Text>()[row].view());
        found.row = row;
      } else if (rule_.is_distance || measure > found.measure || (found.row == no_row && other == key)) {
        found = {row, measure};
        if (rule_.is_distance) most = measure - 1;
      }
    }
    return found;
  }

  Batch look_up(const Candidates& candidates, Batch batch) const {
    const ColumnView<Text> keys = batch.columns.back().view<Text>();
    Selection rows(batch.rows);
    ColumnBuilder<double> measures(batch.rows);
    TextBuilder texts(batch.rows);
    for (size_t row = 0; row < batch.rows; ++row) {
      const Found found = keys.is_null(row) ? Found{} : find(candidates, keys[row].view());
      rows[row] = found.row;
      found.row == no_row ? measures.set_null(row) : measures.set(row, found.measure);
      found.row == no_row ? texts.set_null(row) : texts.set(row, found.texts);
    }
    std::vector<Column> added = candidates.rows.select(rows).columns;
    added[0] = measures.finish();
    if (rule_.separator) added[1] = texts.finish();
    batch.columns.insert(batch.columns.end(), added.begin(), added.end());
    return batch;
  }

  FuzzyRule rule_;
  std::vector<Type> types_;
};

}  // namespace

Stream fuzzy_lookup(Builder& builder, const Stream& main, const Stream& lookup, FuzzyRule rule) {
  Schema schema = main.schema;
  schema.append({"measure", Type::Number});
  for (size_t i = 1; i < lookup.schema.size(); ++i) schema.append(lookup.schema[i]);
  Stream output = builder.add(std::make_unique<FuzzyLookup>(std::move(rule), lookup.schema.storage_types()),
                              {main, lookup}, schema);
  output.order = main.order;
  return output;
}

}  // namespace samovar
