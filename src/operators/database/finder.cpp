#include "operators/database/finder.hpp"

#include <algorithm>

#include "base/strings.hpp"
#include "connect/database/decoder.hpp"
#include "connect/database/queries.hpp"
#include "data/key_table.hpp"
#include "operators/database/key_bytes.hpp"

namespace samovar {
namespace {

constexpr size_t fewest_at_once = 8;
// When only the first match is wanted, a query for many rows may give this many for each, on average.
constexpr size_t spare_matches = 4;

Matches grouped(Batch rows, const Selection& owners, size_t owner_count) {
  Selection order;
  std::vector<MatchRange> spans = group_by_owner(owners, owner_count, order);
  const bool is_in_order = order.size() == rows.rows && std::ranges::is_sorted(order);
  return {is_in_order ? std::move(rows) : rows.select(order), std::move(spans)};
}

// Repeats the last row until the groups are whole, so that one prepared statement serves.
Batch padded(const Batch& batch, size_t group) {
  Selection rows((batch.rows + group - 1) / group * group);
  for (size_t i = 0; i < rows.size(); ++i) rows[i] = std::min(i, batch.rows - 1);
  return batch.select(rows);
}

Column take_last(Batch& batch) {
  Column column = std::move(batch.columns.back());
  batch.columns.pop_back();
  return column;
}

}  // namespace

std::vector<MatchRange> group_by_owner(const Selection& owners, size_t owner_count, Selection& order) {
  std::vector<MatchRange> spans(owner_count);
  for (const RowIndex owner : owners) {
    if (owner != no_row) ++spans[owner].count;
  }
  RowIndex total = 0;
  for (MatchRange& span : spans) span = {std::exchange(total, total + span.count), 0};
  order.resize(total);
  for (size_t row = 0; row < owners.size(); ++row) {
    if (owners[row] != no_row) order[spans[owners[row]].first + spans[owners[row]].count++] = row;
  }
  return spans;
}

Finder::Finder(const db::Target& target, Search search) : target_(target), search_(std::move(search)) {
  const db::Conditions& conditions = search_.conditions;
  if (std::ranges::none_of(conditions, &db::Condition::has_value)) return;
  const auto is_plain = [](const db::Condition& condition) {
    return condition.test == db::Test::Equal || !condition.has_value();
  };
  const bool has_room = dialect_of(target.settings.product).most_parameters > 0 ||
                        target.settings.product == db::Product::Oracle ||
                        target.settings.transport == db::Transport::Jdbc;
  way_ = way_for_each();
  if (target.settings.has_arrays()) {
    if (std::ranges::all_of(conditions, is_plain)) way_ = Way::JoinArrays;
  } else if (is_exact() && has_room) {
    way_ = Way::AnyOfKeys;
  }
}

Finder::Way Finder::way_for_each() const {
  if (target_.settings.has_arrays()) return Way::EachOfArrays;
  return target_.settings.product == db::Product::MySql ? Way::Unions : Way::EachRow;
}

bool Finder::is_exact() const {
  return std::ranges::all_of(search_.conditions, [&](const db::Condition& condition) {
    return !condition.has_value() || target_.compares_exactly(condition);
  });
}

db::Columns Finder::result_columns(bool with_keys) const {
  db::Columns columns;
  for (const std::string& name : search_.columns) columns.push_back(target_.column(name));
  if (columns.empty()) columns.push_back(db::make_column("found", db::Storage::Integer));
  for (const db::Condition& condition : search_.conditions) {
    if (!with_keys || !condition.has_value()) continue;
    Field& field = columns.emplace_back(target_.column(condition.column)).field;
    if (target_.compares_exactly(condition)) field.type = target_.parameter(condition.value).type;
  }
  return columns;
}

std::string Finder::select(bool with_keys) const {
  std::vector<std::string> names;
  for (const std::string& name : search_.columns) names.push_back(target_.quoted_column(name));
  if (names.empty()) names.emplace_back("1");
  for (const db::Condition& condition : search_.conditions) {
    if (with_keys && condition.has_value()) names.push_back(target_.quoted_column(condition.column));
  }
  return "SELECT " + join(names, ", ");
}

std::string Finder::ending(size_t limit) const {
  std::string sql = search_.order_by.empty() ? "" : " ORDER BY " + search_.order_by + "\n";
  return limit > 0 && dialect_of(target_.settings.product).has_limit ? fmt::format("{} LIMIT {}", sql, limit) : sql;
}

Matches Finder::find(db::Connection& connection, const Batch& values, db::Refusals& refusals) {
  while (way_ != Way::EachRow && values.rows >= fewest_at_once) {
    std::optional<Matches> matches;
    const auto refusal = attempt(connection, [&] {
      matches = way_ == Way::Unions      ? by_unions(connection, values)
                : way_ == Way::AnyOfKeys ? by_any_key(connection, values)
                                         : by_arrays(connection, values);
    });
    if (matches) return *std::move(matches);
    if (!refusal) {
      way_ = way_for_each();
      continue;
    }
    const size_t refused = refusals.errors.all().size();
    matches = by_each_row(connection, values, refusals);
    if (refusals.errors.all().size() == refused) way_ = Way::EachRow;
    return *std::move(matches);
  }
  return by_each_row(connection, values, refusals);
}

std::optional<Matches> Finder::by_arrays(db::Connection& connection, const Batch& values) const {
  db::SqlBuilder sql(target_, true);
  const std::string where = sql.where(search_.conditions), &table = target_.table.name;
  const size_t limit = way_ == Way::JoinArrays && search_.most > 0 ? spare_matches * values.rows : 0;
  db::Statement statement = sql.statement(
      way_ == Way::JoinArrays
          ? fmt::format("{}, samovar_row FROM {} JOIN {} ON {}{}", select(false), sql.arrays(), table, where,
                        ending(limit))
          : fmt::format("SELECT samovar_match.*, samovar_row FROM {}, LATERAL ({} FROM {} WHERE {}{}) AS samovar_match",
                        sql.arrays(), select(false), table, where, ending(search_.most)));
  statement.is_small = true;
  db::Results results;
  results.columns = result_columns(false);
  results.columns.push_back(db::make_column("row", db::Storage::Integer));
  connection.run(statement, sql.parameters(values), results);
  if (limit > 0 && results.rows == limit) return std::nullopt;
  Batch rows = db::Decoder(results.columns, target_.settings).decode(results.cells);
  const Column numbers = take_last(rows);
  Selection owners(rows.rows);
  for (size_t row = 0; row < rows.rows; ++row) owners[row] = numbers.view<int64_t>()[row] - 1;
  return grouped(std::move(rows), owners, values.rows);
}

std::optional<Matches> Finder::by_any_key(db::Connection& connection, const Batch& values) const {
  const db::Conditions& conditions = search_.conditions;
  db::SqlBuilder sql(target_);
  const std::string one = sql.where(conditions);
  const bool is_list = conditions.size() == 1 && conditions[0].test == db::Test::Equal;
  const size_t group =
      std::min(std::bit_ceil(values.rows), is_list ? 512 : std::max<size_t>(1, 128 / conditions.size()));
  const std::string any = is_list ? fmt::format("{} IN ({})", target_.quoted_column(conditions[0].column),
                                                join(std::vector<std::string>(group, "?"), ", "))
                                  : join(std::vector(group, "(" + one + ")"), " OR ");
  const size_t limit = search_.most > 0 ? spare_matches * group : 0;
  db::Statement statement =
      sql.statement(fmt::format("{} FROM {} WHERE {}{}", select(true), target_.table.name, any, ending(limit)), group);
  if (!connection.dialect().has_limit) statement.limit = limit;

  const Column keys = key_bytes(bound_values(target_, conditions, values), values.rows);
  KeyTable table;
  const Selection numbers = table.insert(keys, values.rows);
  Selection distinct;
  for (size_t row = 0; row < values.rows; ++row) {
    if (numbers[row] == distinct.size()) distinct.push_back(row);
  }
  db::Results results;
  results.columns = result_columns(true);
  connection.run(statement, padded(sql.parameters(values).select(distinct), group), results);
  const Selection& runs = results.cells.owners;
  for (size_t i = 0; limit > 0 && i + limit <= runs.size(); ++i) {
    if (runs[i] == runs[i + limit - 1]) return std::nullopt;
  }
  Batch rows = db::Decoder(results.columns, target_.settings).decode(results.cells);
  const size_t width = result_columns(false).size();
  const Selection owners =
      table.find(key_bytes({rows.columns.begin() + width, rows.columns.end()}, rows.rows), rows.rows);
  rows.columns.resize(width);
  Matches matches = grouped(std::move(rows), owners, distinct.size());
  const std::vector<MatchRange> of_keys = std::exchange(matches.spans, {});
  for (const RowIndex number : numbers) matches.spans.push_back(of_keys[number]);
  return matches;
}

Matches Finder::by_unions(db::Connection& connection, const Batch& values) const {
  const size_t group = values.rows < 64 ? fewest_at_once : 32;
  db::SqlBuilder sql(target_);
  const std::string where = sql.where(search_.conditions);
  // Without a LIMIT, MySQL ignores the order of a part of a union.
  const std::string end = ending(search_.most == 0 && !search_.order_by.empty() ? INT32_MAX : search_.most);
  std::vector<std::string> parts;
  parts.reserve(group);
  for (size_t i = 0; i < group; ++i)
    parts.push_back(fmt::format("({}, {} FROM {} WHERE {}{})", select(false), i, target_.table.name, where, end));
  db::Results results;
  results.columns = result_columns(false);
  results.columns.push_back(db::make_column("row", db::Storage::Integer));
  connection.run(sql.statement(join(parts, " UNION ALL "), group), padded(sql.parameters(values), group), results);
  Batch rows = db::Decoder(results.columns, target_.settings).decode(results.cells);
  const Column numbers = take_last(rows);
  Selection owners(rows.rows);
  for (size_t row = 0; row < rows.rows; ++row) {
    const size_t owner = (results.cells.owners[row] * group) + numbers.view<int64_t>()[row];
    owners[row] = owner < values.rows ? owner : no_row;
  }
  return grouped(std::move(rows), owners, values.rows);
}

Matches Finder::by_each_row(db::Connection& connection, const Batch& values, db::Refusals& refusals) const {
  db::SqlBuilder sql(target_);
  const std::string where = sql.where(search_.conditions);
  db::Statement statement = sql.statement(
      fmt::format("{} FROM {} WHERE {}{}", select(false), target_.table.name, where, ending(search_.most)));
  if (!connection.dialect().has_limit) statement.limit = search_.most;
  db::Results results;
  results.columns = result_columns(false);
  // Outside a transaction, SQLite locks its file anew for each query.
  const bool locks_once =
      target_.settings.product == db::Product::Sqlite && !connection.in_transaction() && values.rows > 1;
  if (locks_once) connection.execute("BEGIN DEFERRED");
  run_each(connection, statement, sql.parameters(values), results, refusals);
  if (locks_once) connection.execute("COMMIT");
  return grouped(db::Decoder(results.columns, target_.settings).decode(results.cells), results.cells.owners,
                 values.rows);
}

bool Finder::read_all(db::Connection& connection, uint64_t limit, const std::function<bool(Batch)>& take) const {
  db::Conditions constant = search_.conditions;
  std::erase_if(constant, std::mem_fn(&db::Condition::has_value));
  const std::string sql = fmt::format("{} FROM {} WHERE {}{}", select(true), target_.table.name,
                                      db::SqlBuilder(target_).where(constant), ending(0));
  const db::Decoder decoder(result_columns(true), target_.settings);
  bool is_taken = true;
  db::Results results(4096, [&](const db::Cells& cells) {
    try {
      is_taken = is_taken && take(decoder.decode(cells));
    } catch (const Error&) {
      is_taken = false;  // A row that nobody looks up may hold anything.
    }
  });
  results.columns = decoder.columns();
  if (attempt(connection, [&] { connection.run({.sql = sql, .limit = limit}, {1}, results); })) return false;
  results.flush();
  return is_taken && (limit == 0 || results.rows < limit);
}

}  // namespace samovar
