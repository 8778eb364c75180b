#include "operators/database/cached_finder.hpp"

#include <algorithm>

#include "operators/database/key_bytes.hpp"

namespace samovar {
namespace {

Search with_bounds(Search search, const std::vector<Bound>& bounds) {
  for (const Bound& bound : bounds) search.columns.push_back(bound.condition.column);
  if (!bounds.empty()) search.most = 0;
  return search;
}

std::vector<Type> types_of(const db::Target& target, const Search& search, size_t width) {
  std::vector<Type> types;
  types.reserve(width);
  for (size_t i = 0; i < width; ++i) types.push_back(target.column(search.columns[i]).field.type);
  return types;
}

// Whether a value between these two can pass the test.
bool may_pass(db::Test test, std::string_view least, std::string_view greatest, std::string_view limit) {
  switch (test) {
    case db::Test::Less:
      return least < limit;
    case db::Test::LessOrEqual:
      return least <= limit;
    case db::Test::Greater:
      return greatest > limit;
    case db::Test::GreaterOrEqual:
      return greatest >= limit;
    default:
      return least != limit || greatest != limit;
  }
}

template <class T>
void reorder(std::vector<T>& items, const Selection& order) {
  std::vector<T> ordered;
  ordered.reserve(order.size());
  for (const RowIndex row : order) ordered.push_back(items[row]);
  items = std::move(ordered);
}

}  // namespace

CachedFinder::CachedFinder(const db::Target& target, Search search, std::vector<Bound> bounds, MemoryBudget& memory)
    : target_(target),
      width_(search.columns.size()),
      bounds_(std::move(bounds)),
      finder_(target, with_bounds(std::move(search), bounds_)),
      layout_(types_of(target, finder_.search(), width_)),
      memory_(memory),
      table_rows_(target.facts.rows) {
  forget();
}

void CachedFinder::forget() {
  keys_ = {};
  spans_ = {};
  rows_ = {};
  buffers_ = std::make_shared<std::vector<Buffer>>();
  bound_bytes_.assign(bounds_.size(), {});
  blocks_.assign(bounds_.size(), {});
  bound_owners_.clear();
  bytes_ = 0;
  memory_.clear();
  has_all_ = is_full_ = false;
}

// False if that took it past its memory.
bool CachedFinder::store(const Batch& rows) {
  const Batch kept{rows.rows, {rows.columns.begin(), rows.columns.begin() + width_}};
  const Buffer& buffer = buffers_->emplace_back(layout_.packed_size(kept));
  layout_.pack(kept, buffer.data());
  RowLayout::list_rows(buffer.view(), rows_);
  for (size_t i = 0; i < bounds_.size(); ++i) {
    const Column& column = rows.columns[width_ + i];
    const ColumnView<Text> bytes = bound_owners_.emplace_back(key_bytes({column}, rows.rows)).view<Text>();
    for (size_t row = 0; row < rows.rows; ++row) bound_bytes_[i].push_back(column.is_null(row) ? Text() : bytes[row]);
  }
  constexpr size_t bytes_for_row = 32, bytes_for_bound = 72;
  bytes_ += buffer.size() + (rows.rows * (bytes_for_row + (bytes_for_bound * bounds_.size())));
  rows_read += rows.rows;
  return memory_.resize(bytes_ + keys_.bytes_with(rows.rows) + (spans_.capacity() * sizeof(MatchRange)));
}

bool CachedFinder::load_all(db::Connection& connection, uint64_t limit) {
  forget();
  const size_t first_key = std::max<size_t>(1, width_ + bounds_.size());
  Selection owners, order;
  const bool is_whole = finder_.read_all(connection, limit, [&](const Batch& rows) {
    const Selection numbers =
        keys_.insert(key_bytes({rows.columns.begin() + first_key, rows.columns.end()}, rows.rows), rows.rows);
    owners.insert(owners.end(), numbers.begin(), numbers.end());
    return store(rows);
  });
  if (!is_whole) {
    forget();
    return false;
  }
  spans_ = group_by_owner(owners, keys_.size(), order);
  reorder(rows_, order);
  for (auto& bytes : bound_bytes_) reorder(bytes, order);
  sum_up_blocks();
  return has_all_ = true;
}

void CachedFinder::sum_up_blocks() {
  for (size_t i = 0; i < bounds_.size(); ++i) {
    blocks_[i].resize((rows_.size() + block_rows - 1) / block_rows);
    for (size_t row = 0; row < rows_.size(); ++row) {
      auto& [least, greatest, has_null] = blocks_[i][row / block_rows];
      const std::string_view value = bound_bytes_[i][row].view();
      has_null |= value.empty();
      if (!value.empty() && (least.empty() || value < least)) least = value;
      greatest = std::max(greatest, value);
    }
  }
}

// Reading a row with all others costs about a quarter of asking for it.
void CachedFinder::load_if_cheaper(db::Connection& connection, const Column& keys, size_t rows) {
  constexpr uint64_t price = 4, fewest_keys = 200;
  if (!may_load_all || !finder_.is_exact() || target_.facts.has_side_effects) return;
  const uint64_t asked = keys_asked_ + std::ranges::count(keys_.find(keys, rows), no_row);
  if (asked < fewest_keys || asked * price < table_rows_) return;
  const uint64_t limit = asked * price * price;
  if (!load_all(connection, limit)) table_rows_ = limit * price;
}

// Returns the number of each row's key.
Selection CachedFinder::fetch(db::Connection& connection, const Batch& values, const Column& keys,
                              db::Refusals& refusals) {
  const size_t known = keys_.size();
  Selection numbers = keys_.insert(keys, values.rows), new_rows;
  for (size_t row = 0; row < values.rows; ++row) {
    if (numbers[row] == known + new_rows.size()) new_rows.push_back(row);
  }
  if (new_rows.empty()) return numbers;
  keys_asked_ += new_rows.size();
  db::Refusals of_keys{refusals.are_tolerated};
  const Matches matches = finder_.find(connection, values.select(new_rows), of_keys);
  for (const MatchRange span : matches.spans)
    spans_.push_back({static_cast<RowIndex>(rows_.size() + span.first), span.count});
  // A key that was refused must be asked for again.
  is_full_ = !store(matches.rows) || !of_keys.errors.empty();
  std::vector<const RowError*> errors(new_rows.size());
  for (const RowError& error : of_keys.errors.all()) errors[error.row] = &error;
  for (size_t row = 0; row < values.rows && !of_keys.errors.empty(); ++row) {
    if (numbers[row] >= known && errors[numbers[row] - known] != nullptr)
      refusals.errors.add(row, errors[numbers[row] - known]->message);
  }
  return numbers;
}

RowIndex CachedFinder::first_within(MatchRange span, const std::vector<ColumnView<Text>>& limits, size_t row) const {
  const auto all_bounds = [&](const auto& extremes_of) {
    for (size_t i = 0; i < bounds_.size(); ++i) {
      const auto [least, greatest, has_null] = extremes_of(i);
      if (has_null && bounds_[i].null_passes) continue;
      if (least.empty() || !may_pass(bounds_[i].condition.test, least, greatest, limits[i][row].view())) return false;
    }
    return true;
  };
  for (size_t at = span.first; at < span.first + span.count; ++at) {
    if (has_all_ && at % block_rows == 0 && !all_bounds([&](size_t i) { return blocks_[i][at / block_rows]; })) {
      at += block_rows - 1;
    } else if (all_bounds([&](size_t i) {
                 const std::string_view value = bound_bytes_[i][at].view();
                 return Extremes{value, value, value.empty()};
               })) {
      return at;
    }
  }
  return no_row;
}

CachedFinder::Found CachedFinder::find(db::Connection& connection, const Batch& values, bool takes_last,
                                       db::Refusals& refusals) {
  if (is_full_) forget();
  const db::Conditions& conditions = finder_.search().conditions;
  const std::vector<Column> bound = bound_values(target_, conditions, values);
  const Column keys = key_bytes(bound, values.rows);
  if (!has_all_) load_if_cheaper(connection, keys, values.rows);
  const Selection numbers = has_all_ ? keys_.find(keys, values.rows) : fetch(connection, values, keys, refusals);

  std::vector<Column> limit_owners;
  std::vector<ColumnView<Text>> limits;
  limit_owners.reserve(bounds_.size());
  limits.reserve(bounds_.size());
  for (const Bound& item : bounds_) {
    limits.push_back(
        limit_owners.emplace_back(key_bytes({values.columns[item.condition.value]}, values.rows)).view<Text>());
  }
  // Apart from the loop below, these cache misses overlap.
  std::vector<MatchRange> ranges(values.rows);
  for (size_t row = 0; row < values.rows; ++row) {
    if (numbers[row] != no_row) ranges[row] = spans_[numbers[row]];
  }
  Found found{.counts = std::vector<uint8_t>(values.rows), .keys = numbers};
  std::vector<const char*> chosen(values.rows);
  for (size_t row = 0; row < values.rows; ++row) {
    const RowIndex soon = ranges[std::min(row + 8, values.rows - 1)].first;
    __builtin_prefetch(static_cast<const void*>(rows_.data() + soon));
    for (const std::vector<Text>& bytes : bound_bytes_) __builtin_prefetch(bytes.data() + soon);
    const auto has_no_limit = [&](const Bound& item) { return values.columns[item.condition.value].is_null(row); };
    if (numbers[row] == no_row || matches_nothing(conditions, bound, row) || std::ranges::any_of(bounds_, has_no_limit))
      continue;
    const MatchRange span = ranges[row];
    if (span.count == 0) continue;
    const RowIndex at = !bounds_.empty() ? first_within(span, limits, row)
                        : takes_last     ? span.first + span.count - 1
                                         : span.first;
    if (at == no_row) continue;
    chosen[row] = rows_[at];
    found.counts[row] = bounds_.empty() && span.count > 1 ? 2 : 1;
  }
  found.rows = layout_.unpack(std::move(chosen), buffers_);
  return found;
}

}  // namespace samovar
