#include "connect/database/pool.hpp"

namespace samovar::db {
namespace {

constexpr size_t most_idle = 16;
constexpr std::chrono::milliseconds tick(100);
// Steps that only write rejected rows outlive a failure, and get this long to finish.
constexpr int ticks_of_grace = 10;

}  // namespace

std::shared_ptr<Connection> Pool::take(const Settings& settings, std::function<bool()> is_cancelled) {
  std::string identity = settings.identity();
  std::unique_ptr<Connection> connection = take_idle(settings, identity);
  if (!connection) connection = Connection::open(settings);
  const std::lock_guard lock(mutex_);
  if (!watcher_.joinable()) watcher_ = std::jthread([this](const std::stop_token& stop) { watch(stop); });
  lent_[connection.get()] = {std::move(is_cancelled)};
  return {connection.release(), [this, identity = std::move(identity)](Connection* lent) {
            give_back(std::unique_ptr<Connection>(lent), identity);
          }};
}

std::unique_ptr<Connection> Pool::take_idle(const Settings& settings, const std::string& identity) {
  std::unique_lock lock(mutex_);
  auto entry = idle_.extract(identity);
  lock.unlock();
  if (entry.empty()) return nullptr;
  try {
    entry.mapped()->set_settings(std::make_shared<Settings>(settings));
    entry.mapped()->start_session();
    return std::move(entry.mapped());
  } catch (const Error&) {
    return nullptr;  // The server has closed it meanwhile.
  }
}

void Pool::give_back(std::unique_ptr<Connection> connection, const std::string& identity) {
  std::unique_lock lock(mutex_);
  const bool is_wanted = !lent_.extract(connection.get()).mapped().is_cancelled() && idle_.size() < most_idle;
  lock.unlock();
  if (!is_wanted || !connection->reset()) return;
  lock.lock();
  idle_.emplace(identity, std::move(connection));
}

void Pool::watch(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (!never_.wait_for(lock, stop, tick, [&] { return stop.stop_requested(); })) {
    for (auto& [connection, loan] : lent_) {
      if (loan.is_cancelled() && ++loan.ticks_since_cancelled % ticks_of_grace == 0) connection->interrupt();
    }
  }
}

}  // namespace samovar::db
