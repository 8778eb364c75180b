#include "server/store.hpp"

#include <sqlite3.h>

#include <chrono>

#include "base/error.hpp"
#include "server/store_schema.hpp"

namespace samovar::server {
namespace {

int bind(sqlite3_stmt* statement, int position, const Json& value) {
  if (value.is_null()) return sqlite3_bind_null(statement, position);
  if (value.is_boolean()) return sqlite3_bind_int(statement, position, value.get<bool>() ? 1 : 0);
  if (value.is_number()) return sqlite3_bind_int64(statement, position, value.get<int64_t>());
  const std::string text = value.is_string() ? value.get<std::string>() : json_text(value);
  return sqlite3_bind_text64(statement, position, text.data(), text.size(), SQLITE_TRANSIENT, SQLITE_UTF8);
}

Json column(sqlite3_stmt* statement, int position) {
  const int type = sqlite3_column_type(statement, position);
  if (type == SQLITE_NULL) return nullptr;
  if (type == SQLITE_INTEGER) return sqlite3_column_int64(statement, position);
  const auto* bytes = reinterpret_cast<const char*>(sqlite3_column_text(statement, position));
  const std::string_view text(bytes, sqlite3_column_bytes(statement, position));
  const char* declared = sqlite3_column_decltype(statement, position);
  return declared != nullptr && std::string_view(declared).starts_with("JSON") ? parse_json(text) : Json(text);
}

}  // namespace

int64_t now() {
  using namespace std::chrono;
  return duration_cast<milliseconds>(system_clock::now().time_since_epoch()).count();
}

Store::Store(const std::string& path) : path_(path) {
  constexpr int patience_in_ms = 10'000;
  check(sqlite3_open(path.c_str(), &database_));
  sqlite3_busy_timeout(database_, patience_in_ms);
  run("PRAGMA journal_mode = WAL");
  run("PRAGMA foreign_keys = ON");
  transaction(Commit::Synced, [&] {
    const size_t version = one("PRAGMA user_version")["user_version"];
    if (version > schema_upgrades.size()) throw environment("\"{}\" was written by a later Samovar", path);
    for (size_t next = version; next < schema_upgrades.size(); ++next) {
      check(sqlite3_exec(database_, schema_upgrades.at(next), nullptr, nullptr, nullptr));
      run(fmt::format("PRAGMA user_version = {}", next + 1));
    }
  });
}

Store::~Store() {
  for (const auto& [sql, statement] : statements_) sqlite3_finalize(statement);
  sqlite3_close(database_);
}

void Store::check(int code) const {
  if (code != SQLITE_OK) throw environment("cannot use \"{}\": {}", path_, sqlite3_errmsg(database_));
}

Json Store::all(const std::string& sql, Values values) {
  const std::lock_guard lock(mutex_);
  sqlite3_stmt*& statement = statements_[sql];
  if (statement == nullptr) check(sqlite3_prepare_v2(database_, sql.c_str(), -1, &statement, nullptr));
  const std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> resets(statement, sqlite3_reset);
  int position = 0;
  for (const Json& value : values) {
    if (++position <= sqlite3_bind_parameter_count(statement)) check(bind(statement, position, value));
  }
  Json rows = Json::array();
  int code = SQLITE_OK;
  while ((code = sqlite3_step(statement)) == SQLITE_ROW) {
    Json& row = rows.emplace_back();
    for (int i = 0; i < sqlite3_column_count(statement); ++i)
      row[sqlite3_column_name(statement, i)] = column(statement, i);
  }
  if (code != SQLITE_DONE) check(code);
  return rows;
}

Json Store::one(const std::string& sql, Values values) {
  Json rows = all(sql, values);
  return rows.empty() ? Json() : std::move(rows[0]);
}

void Store::transaction(Commit commit, const std::function<void()>& work) {
  const std::lock_guard lock(mutex_);
  if (sqlite3_get_autocommit(database_) == 0) return work();
  // This pragma acts when it is compiled, so it is not among the kept statements.
  const auto set_sync = [&](const char* sql) { sqlite3_exec(database_, sql, nullptr, nullptr, nullptr); };
  set_sync(commit == Commit::Synced ? "PRAGMA synchronous = FULL" : "PRAGMA synchronous = NORMAL");
  run("BEGIN IMMEDIATE");
  try {
    work();
    run("COMMIT");
  } catch (...) {
    if (sqlite3_get_autocommit(database_) == 0) run("ROLLBACK");
    throw;
  }
  set_sync("PRAGMA synchronous = NORMAL");
}

}  // namespace samovar::server
