#include <numeric>

#include "clover/keys.hpp"
#include "clover/lookups/memory_table.hpp"

namespace samovar::clover {
namespace {

struct Options {
  InputField starts, ends;
  std::string includes_starts, includes_ends, locale;
  bool uses_locale = false;
  static void describe(OptionSet<Options>& set) {
    set.add("startFields", &Options::starts).required();
    set.add("endFields", &Options::ends).required();
    set.add("startInclude", &Options::includes_starts);
    set.add("endInclude", &Options::includes_ends);
    set.add("useI18N", &Options::uses_locale);
    set.add("locale", &Options::locale);
  }
};

bool flag_at(const std::string& list, size_t index, bool usual) {
  const std::vector<std::string> words = key_parts(list);
  return words.empty() ? usual : is_yes(words[std::min(index, words.size() - 1)]);
}

// Finds the records whose intervals, one for each part of the key, all hold the key. A null bound is open.
class RangeLookup final : public MemoryTable {
 public:
  RangeLookup(const NodeContext& node, const Declaration& declared) : MemoryTable(node, declared) {
    const auto options = load_options<Options>(declared.element, node.graph().parameters.source());
    key_fields_ = fields_in(options.starts);
    const std::vector<size_t> ends = fields_in(options.ends);
    if (ends.size() != key_fields_.size()) throw invalid("it needs as many endFields as startFields");
    const std::string locale = options.locale.empty() ? node.settings().locale : options.locale;
    const Schema schema = metadata().schema();
    std::vector<Field> probe;
    for (size_t i = 0; i < ends.size(); ++i) {
      const size_t start = key_fields_[i];
      if (schema[start].type != schema[ends[i]].type)
        throw invalid("the fields {} and {} differ in type", shown(schema[start].name), shown(schema[ends[i]].name));
      const Ordering ordering = ordering_of(metadata().fields[start], options.uses_locale ? locale : "");
      const auto encoded = [&](const Schema& row, size_t field) {
        return encode_key({{column_at(row, field), ordering}}, node.settings());
      };
      probe.push_back(schema[start]);
      axes_.push_back({start, ends[i], encoded(schema, start), encoded(schema, ends[i]), encoded(Schema(probe), i),
                       flag_at(options.includes_starts, i, true), flag_at(options.includes_ends, i, false)});
    }
  }

 private:
  // Bounds are keys. An open start is "", which is below all of those.
  struct Axis {
    size_t start_field, end_field;
    Expr start, end, probe;
    bool includes_start, includes_end;
    std::vector<std::string> starts;
    std::vector<std::optional<std::string>> ends;

    bool is_before_start(std::string_view key, RowIndex record) const {
      return includes_start ? key < starts[record] : key <= starts[record];
    }
    bool is_after_end(std::string_view key, RowIndex record) const {
      const std::optional<std::string>& bound = ends[record];
      return bound && (includes_end ? key > *bound : key >= *bound);
    }
  };

  void index(const Batch& records, RowIndex /*first*/) override {
    for (Axis& axis : axes_) {
      const Column starts = computed(axis.start, records), ends = computed(axis.end, records);
      for (size_t row = 0; row < records.rows; ++row) {
        axis.starts.emplace_back(records.columns[axis.start_field].is_null(row) ? "" : starts.view<Text>()[row].view());
        std::optional<std::string>& end = axis.ends.emplace_back();
        if (!records.columns[axis.end_field].is_null(row)) end = ends.view<Text>()[row].view();
      }
    }
    is_sorted_ = false;
  }

  // Clover's order: by the end, and then the shorter interval first.
  std::strong_ordering compare(RowIndex a, RowIndex b) const {
    for (const Axis& axis : axes_) {
      const bool is_a_open = !axis.ends[a], is_b_open = !axis.ends[b];
      const auto order =
          std::tie(is_a_open, axis.ends[a], axis.starts[b]) <=> std::tie(is_b_open, axis.ends[b], axis.starts[a]);
      if (std::is_neq(order)) return order;
    }
    return std::strong_ordering::equal;
  }

  // Of records with the same intervals, Clover keeps the first.
  void sort() {
    if (std::exchange(is_sorted_, true)) return;
    const std::vector<std::string>& starts = axes_.front().starts;
    order_.resize(starts.size());
    std::iota(order_.begin(), order_.end(), 0);
    std::ranges::stable_sort(order_, [this](RowIndex a, RowIndex b) { return std::is_lt(compare(a, b)); });
    order_.erase(
        std::ranges::unique(order_, [this](RowIndex a, RowIndex b) { return std::is_eq(compare(a, b)); }).begin(),
        order_.end());
    earliest_ = order_;
    for (size_t i = earliest_.size(); i-- > 1;) {
      if (starts[earliest_[i]] < starts[earliest_[i - 1]]) earliest_[i - 1] = earliest_[i];
    }
  }

  void search(const Batch& keys, const Take& take) override {
    sort();
    std::vector<Column> parts;
    parts.reserve(axes_.size());
    for (const Axis& axis : axes_) parts.push_back(computed(axis.probe, keys));
    Selection records;
    for (RowIndex row = 0; row < keys.rows; ++row) {
      const auto key = [&](size_t axis) { return parts[axis].view<Text>()[row].view(); };
      const auto is_passed = [&](RowIndex record) { return axes_[0].is_after_end(key(0), record); };
      records.clear();
      size_t at = std::ranges::partition_point(order_, is_passed) - order_.begin();
      for (; at < order_.size() && !axes_[0].is_before_start(key(0), earliest_[at]); ++at) {
        bool holds = true;
        for (size_t i = 0; holds && i < axes_.size(); ++i)
          holds = !axes_[i].is_before_start(key(i), order_[at]) && !axes_[i].is_after_end(key(i), order_[at]);
        if (holds) records.push_back(order_[at]);
      }
      if (!take(row, records)) return;
    }
  }

  Selection listed() override {
    sort();
    return order_;
  }

  void forget() override {
    for (Axis& axis : axes_) {
      axis.starts.clear();
      axis.ends.clear();
    }
    is_sorted_ = false;
  }

  std::vector<Axis> axes_;
  Selection order_;
  Selection earliest_;  // For each place in that order: of the records from there on, the one that starts first.
  bool is_sorted_ = false;
};

const LookupKind registration({{"rangeLookup"},
                               [](NodeContext& node, const Declaration& declared) -> std::shared_ptr<LookupTable> {
                                 return std::make_shared<RangeLookup>(node, declared);
                               }});

}  // namespace
}  // namespace samovar::clover
