#include "connect/database/sessions.hpp"

#include <algorithm>

#include "base/strings.hpp"
#include "connect/database/sql_text.hpp"

namespace samovar::db {
namespace {

bool writes(const Use& use, std::string_view text, Product product) {
  return use.kind != Use::Kind::Read &&
         (use.text.empty() || text.empty() || use.text == text || mentions(text, use.text, product));
}

}  // namespace

void Session::Turn::commit() const {
  if (session_.holds_ == 0) session_.connection_->commit();
}

Session::Turn Session::turn(const std::shared_ptr<const Settings>& settings) {
  Turn turn(*this);
  if (failure_) throw Error(*failure_);
  if (!connection_) connection_ = pool_.take(*settings, [&cancelled = cancelled_] { return cancelled.load(); });
  connection_->set_settings(settings);
  if (is_one_transaction_) connection_->begin();
  return turn;
}

std::shared_ptr<Session> Session::split(bool takes_connection) {
  auto other = std::make_shared<Session>(pool_, cancelled_, false);
  if (takes_connection) {
    const std::lock_guard lock(mutex_);
    other->connection_.swap(connection_);
  }
  return other;
}

void Session::finish(bool commits) {
  const std::lock_guard lock(mutex_);
  const std::shared_ptr<Connection> connection = std::move(connection_);
  if (connection && commits && !failure_) connection->commit();
}

Database::Database(Pool& pool, const std::atomic<bool>& cancelled, Product product, bool is_transactional)
    : product_(product),
      is_transactional_(is_transactional),
      shared_(std::make_shared<Session>(pool, cancelled, is_transactional)) {}

bool Database::is_written() const {
  return is_transactional_ || std::ranges::any_of(uses_, [](const Use& use) { return use.kind != Use::Kind::Read; });
}

size_t Database::writers_of(std::string_view text) const {
  return std::ranges::count_if(uses_, [&](const Use& use) { return writes(use, text, product_); });
}

bool Database::is_written_promptly(std::string_view text) const {
  return std::ranges::any_of(uses_,
                             [&](const Use& use) { return use.commits_each_row && writes(use, text, product_); });
}

bool Database::awaits_query(std::string_view table, int phase) const {
  return std::ranges::any_of(first_queries_, [&](const FirstQuery& query) {
    return query.phase == phase && !query.has_started && (table.empty() || mentions(query.sql, table, product_));
  });
}

size_t Database::users_of(std::string_view table) const {
  return std::ranges::count_if(uses_, [&](const Use& use) {
    return use.text.empty() || use.text == table || mentions(use.text, table, product_);
  });
}

size_t Database::claim_emptying(const std::string& table) {
  const std::lock_guard lock(mutex_);
  const auto refills = [&](const Use& use) {
    return use.kind == Use::Kind::Refill && equals_ignoring_case(use.text, table);
  };
  return emptied_.insert(fold_case(table)).second ? std::ranges::count_if(uses_, refills) : 0;
}

Database& Databases::operator[](const Settings& settings) {
  return all_.try_emplace(settings.identity(), *pool_, cancelled_, settings.product, is_transactional).first->second;
}

void Databases::finish(bool succeeded) {
  for (auto& [identity, database] : all_) database.shared_session()->finish(succeeded);
}

}  // namespace samovar::db
