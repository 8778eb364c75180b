#pragma once

#include <memory>

#include "connect/database/conditions.hpp"

// Replacing all rows of a table, so that a run that fails leaves the old ones.
namespace samovar::db {

// Empties the table within the open transaction. False, with nothing done, where that cannot be undone or would not
// have the effect of TRUNCATE. With `may_delete`, the effect of DELETE will do.
bool empty_undoably(Connection& connection, const Target& target, bool may_delete);
// Whether emptying the table would wait for another session, as far as the database tells.
bool is_in_use_elsewhere(Connection& connection, const Target& target);

// On MySQL: an empty twin of a table, which takes its place once it is filled. The connection must be the caller's own,
// and outlive it.
class Replacement {
 public:
  // Null if the twin would lack something that the table has, or the user may not make one.
  static std::unique_ptr<Replacement> make(Connection& connection, const Target& target);

  Replacement(Connection& connection, std::string table, std::string twin, std::string retired)
      : connection_(connection), table_(std::move(table)), twin_(std::move(twin)), retired_(std::move(retired)) {}
  Replacement(const Replacement&) = delete;
  Replacement& operator=(const Replacement&) = delete;
  // Drops what is not in place.
  ~Replacement();

  // Quoted.
  const std::string& twin() const { return twin_; }
  void publish();

 private:
  Connection& connection_;
  std::string table_, twin_, retired_;
};

}  // namespace samovar::db
