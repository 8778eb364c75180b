#pragma once

#include <deque>
#include <set>

#include "connect/database/design.hpp"
#include "connect/database/pool.hpp"
#include "connect/database/queries.hpp"

// How the steps of one run share its databases. All steps that write to a database do so in one session, and so do the
// steps that may read what they wrote. They see each other's rows, and cannot wait for each other's locks.
namespace samovar::db {

// A connection that steps use in turn. It is opened on first use.
class Session {
 public:
  // Whoever has a turn must not wait for another step.
  class Turn {
   public:
    Connection& operator*() const { return *session_.connection_; }
    Connection* operator->() const { return session_.connection_.get(); }

    // Commits, unless somebody holds the transaction open.
    void commit() const;
    bool is_held() const { return session_.holds_ > 0; }
    void hold() const { ++session_.holds_; }
    void release() const { --session_.holds_; }
    // After a failure: nothing more is committed, and later turns throw this error instead of one that follows from it.
    void spoil(const Error& error) const { session_.failure_ = error; }

   private:
    friend class Session;
    explicit Turn(Session& session) : session_(session), lock_(session.mutex_) {}

    Session& session_;
    std::unique_lock<std::mutex> lock_;
  };

  Session(Pool& pool, const std::atomic<bool>& cancelled, bool is_one_transaction)
      : pool_(pool),
        cancelled_(cancelled),
        is_one_transaction_(is_one_transaction),
        holds_(is_one_transaction ? 1 : 0) {}

  Turn turn(const std::shared_ptr<const Settings>& settings);
  // Another session, with this one's connection if `takes_connection` and it has one.
  std::shared_ptr<Session> split(bool takes_connection);
  // Commits or rolls back, and gives up the connection.
  void finish(bool commits);

 private:
  Pool& pool_;
  const std::atomic<bool>& cancelled_;
  const bool is_one_transaction_;
  std::mutex mutex_;
  std::shared_ptr<Connection> connection_;
  int holds_;
  std::optional<Error> failure_;
};

// What a step does with a database. Steps declare it while they are bound.
struct Use {
  enum class Kind { Read, Write, Refill, Script };

  Kind kind;
  std::string text;  // A table's name, or the SQL of a query. Empty where rows decide, and for a script.
  bool commits_each_row = false;
};

// One database in one run.
class Database {
 public:
  Database(Pool& pool, const std::atomic<bool>& cancelled, Product product, bool is_transactional);

  void declare(Use use) { uses_.push_back(std::move(use)); }
  bool is_transactional() const { return is_transactional_; }
  bool is_written() const;
  // How many declared uses may write a table that this name or SQL mentions.
  size_t writers_of(std::string_view text) const;
  // Whether one of those has a commit size of 1, which asks for each row to be seen at once.
  bool is_written_promptly(std::string_view text) const;
  // How many may read or write this table.
  size_t users_of(std::string_view table) const;

  const std::shared_ptr<Session>& shared_session() const { return shared_; }
  std::shared_ptr<Session> own_session() const { return shared_->split(!is_written()); }

  // The first caller gets the number of uses that refill this table, and must empty it. Thread-safe.
  size_t claim_emptying(const std::string& table);

  // A query without an input sees the database as it was before the run's rows, so writers wait until it has started.
  struct FirstQuery {
    std::string sql;
    int phase = 0;
    std::atomic<bool> has_started = false;
  };
  FirstQuery& declare_first_query(const std::string& sql, int phase) { return first_queries_.emplace_back(sql, phase); }
  // Whether one that mentions the table has yet to start. Every query mentions the empty name.
  bool awaits_query(std::string_view table, int phase) const;

 private:
  Product product_;
  bool is_transactional_;
  std::vector<Use> uses_;
  std::deque<FirstQuery> first_queries_;
  std::shared_ptr<Session> shared_;
  std::mutex mutex_;
  std::set<std::string> emptied_;
};

// The databases of one run.
class Databases {
 public:
  Databases(std::shared_ptr<Pool> pool, const std::atomic<bool>& cancelled)
      : pool_(std::move(pool)), cancelled_(cancelled) {}

  // Only while steps are bound.
  Database& operator[](const Settings& settings);
  // Ends what is still open. Only a commit throws.
  void finish(bool succeeded);

  // Everything is committed when the run succeeds, and nothing before.
  bool is_transactional = false;
  // Until this is set, binding a step must not connect.
  bool may_connect = false;
  // Whether the plan will really run, so that binding may do what must come before the first row.
  bool may_write = false;
  // The tables that steps write, as their fields would have them.
  struct Need {
    std::string step;
    Settings settings;
    TableDesign design;
  };
  std::vector<Need> needs;
  // What the scripts that ran then did, by their documents and steps.
  std::map<std::pair<const void*, std::string>, ScriptCounts> opening_scripts;

 private:
  std::shared_ptr<Pool> pool_;
  const std::atomic<bool>& cancelled_;
  std::map<std::string, Database> all_;
};

}  // namespace samovar::db
