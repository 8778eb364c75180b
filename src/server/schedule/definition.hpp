#pragma once

#include "server/members.hpp"
#include "server/workspace.hpp"

// A schedule as people write it. docs/schedules.md describes each member.
namespace samovar::server {

// Those that a single run has too.
const Members& run_option_members();
const Members& schedule_members();

// Throws for a wrong one.
void check_schedule(const Json& schedule, const Workspace& workspace);
void check_run_options(const Json& options);

// Of a cron or interval schedule; otherwise nothing.
std::optional<int64_t> next_firing(const Json& schedule, int64_t after);

// The cron or interval that a job's START entry asks for, or null.
Json start_entry_trigger(const XmlElement& job);

}  // namespace samovar::server
