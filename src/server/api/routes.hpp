#pragma once

#include "server/members.hpp"
#include "server/services.hpp"

namespace samovar::server {

// A request that is allowed, with checked input.
struct Call {
  std::string text(const char* name) const { return text_member(input, name); }
  int64_t id() const { return input.at("id"); }

  Services& services;
  Request& request;
  Caller caller;
  Json input;  // From the path, the query and a JSON body.
};

struct Route {
  enum Trait : uint8_t {
    Plain = 0,
    ChangesNothing = 1,  // It is no GET, and yet not for the audit trail.
    TakesDocument = 2,   // A larger body is allowed.
    ReadsBody = 4,       // The body is no JSON, and the handler reads it.
  };

  std::string_view method, path;  // A part in braces is a member.
  Role role;
  std::string_view summary;
  Members members;
  Response (*handle)(Call&);
  int traits = Plain;
};
using Routes = std::vector<Route>;

Routes account_routes();
Routes file_routes();
Routes design_routes();
Routes run_routes();
Routes schedule_routes();
Routes status_routes();
const Routes& all_routes();

Json openapi_description();

Response json_reply(const Json& value, int status = 200);
// Reads the file as it is sent.
Response file_reply(const std::filesystem::path& path);

// Refuses parameters that the caller's role may not give.
void require_allowed_parameters(const Call& call, const Order& order);
// Returns the run once it has ended, or as it is when the server stops.
Json await_end(Services& services, int64_t id);

// Answers any request: the API, Carte's protocol and the designer's files.
Response respond(Services& services, Request& request);

}  // namespace samovar::server
