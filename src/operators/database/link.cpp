#include "operators/database/link.hpp"

#include "engine/connected_binding.hpp"

namespace samovar {

db::Databases& databases_of(RunContext& run) {
  if (!run.databases) run.databases = std::make_shared<db::Databases>(run.connections, run.cancelled);
  return *run.databases;
}

Link::Link(RunContext& run, db::Settings settings)
    : databases(databases_of(run)),
      settings_(std::make_shared<db::Settings>(std::move(settings))),
      database_(&databases[*settings_]) {}

db::Session::Turn Link::binding_turn() const {
  if (!databases.may_connect) throw FieldsUnknown();
  return turn(*database_->shared_session());
}

std::shared_ptr<db::Session> Link::reading_session() const {
  return database_->is_written() ? database_->shared_session() : database_->own_session();
}

}  // namespace samovar
