#pragma once

#include "server/secrets.hpp"
#include "server/store.hpp"
#include "server/workers.hpp"

// Mail and webhooks for runs that failed. They are stored first, so that a restart loses none.
namespace samovar::server {

// For Queue::on_end.
void add_notices(Store& store, const Json& run);
// Sends those that are due. One that fails is tried again later, and its error goes into the run's log.
void send_notices(Store& store, Workers& workers, const Secrets& secrets);

}  // namespace samovar::server
