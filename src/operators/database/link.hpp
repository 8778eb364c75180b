#pragma once

#include "connect/database/sessions.hpp"
#include "engine/plan.hpp"

namespace samovar {

// How a step reaches its database within a run. Lives as long as the plan.
class Link {
 public:
  Link(RunContext& run, db::Settings settings);

  const db::Settings& settings() const { return *settings_; }
  db::Database& database() const { return *database_; }
  db::Session::Turn turn(db::Session& session) const { return session.turn(settings_); }
  // To ask for fields while a step is bound. Throws FieldsUnknown unless binding may connect.
  db::Session::Turn binding_turn() const;
  // For a step that asks for a few rows at a time: the writers' session, if there are any. Only once the run is on.
  std::shared_ptr<db::Session> reading_session() const;

  db::Databases& databases;

 private:
  std::shared_ptr<const db::Settings> settings_;
  db::Database* database_;
};

// Made on first use.
db::Databases& databases_of(RunContext& run);

}  // namespace samovar
