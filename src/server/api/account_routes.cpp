#include "server/api/routes.hpp"

namespace samovar::server {
namespace {

constexpr std::string_view roles = "viewer|operator|editor|admin";

Json identity(const Caller& caller) { return {{"name", caller.name}, {"role", role_name(caller.role)}}; }

Response sign_in(Call& call) {
  Accounts& accounts = call.services.accounts;
  call.caller = call.input.contains("link")
                    ? accounts.by_link(call.text("link"))
                    : accounts.by_password(call.text("name"), call.text("password"), call.request.peer);
  Json session = identity(call.caller);
  session["token"] = accounts.new_session(call.caller);
  return json_reply(session);
}

Response who(Call& call) {
  Json session = identity(call.caller);
  session["spark"] = call.services.spark.is_available();
  session["folder"] = call.services.workspace.root().filename();
  return json_reply(session);
}

Response sign_out(Call& call) {
  call.services.store.run("DELETE FROM tokens WHERE id = ? AND kind = 'session'", {call.caller.token});
  return json_reply(Json::object());
}

Response change_password(Call& call) {
  Accounts& accounts = call.services.accounts;
  try {
    accounts.save(call.caller.name, accounts.by_password(call.caller.name, call.text("old"), call.request.peer).role,
                  call.text("password"));
  } catch (const Refusal& refusal) {
    throw Refusal(refusal.status == 401 ? 400 : refusal.status, refusal.what());
  }
  return json_reply(Json::object());
}

Response list_accounts(Call& call) {
  return json_reply(call.services.store.all(
      "SELECT name, role, password_hash IS NOT NULL AS has_password FROM accounts ORDER BY name"));
}

void refuse_own_account(const Call& call) {
  if (call.text("name") == call.caller.name) throw Refusal(409, "another administrator must do that to your account");
}

Response save_account(Call& call) {
  const Role role = parse_role(call.text("role"));
  if (role != Role::Admin) refuse_own_account(call);
  call.services.accounts.save(call.text("name"), role,
                              call.input.contains("password") ? std::optional(call.text("password")) : std::nullopt);
  return json_reply(Json::object());
}

Response remove_account(Call& call) {
  refuse_own_account(call);
  call.services.accounts.remove(call.text("name"));
  return json_reply(Json::object());
}

Response list_tokens(Call& call) {
  return json_reply(call.services.store.all(
      "SELECT id, account, label, role, created FROM tokens WHERE kind = 'api' AND (account = ? OR ?) ORDER BY id",
      {call.caller.name, call.caller.role == Role::Admin}));
}

Response add_token(Call& call) {
  const Role role = call.input.contains("role") ? parse_role(call.text("role")) : call.caller.role;
  return json_reply(call.services.accounts.new_api_token(call.caller, call.text("label"), role), 201);
}

Response revoke_token(Call& call) {
  Store& store = call.services.store;
  store.transaction(Store::Commit::Synced, [&] {
    if (store
            .one("DELETE FROM tokens WHERE id = ? AND (account = ? OR ?) RETURNING id",
                 {call.id(), call.caller.name, call.caller.role == Role::Admin})
            .is_null()) {
      throw Refusal(404, "there is no such token");
    }
  });
  return json_reply(Json::object());
}

Response audit_trail(Call& call) {
  return json_reply(call.services.store.all("SELECT * FROM audit WHERE id < ? ORDER BY id DESC LIMIT 200",
                                            {member_or(call.input, "before", INT64_MAX)}));
}

}  // namespace

Routes account_routes() {
  const Member name{"name*", "string", "The account."};
  return {
      {"POST",
       "/api/v1/session",
       Role::Nobody,
       "Signs in, and gives a token for 30 days.",
       {{"name", "string", "The account."},
        {"password", "string", "Its password."},
        {"link", "string", "In their place: the secret of a sign-in link."}},
       sign_in},
      {"GET",
       "/api/v1/session",
       Role::Viewer,
       "The caller's name and role, and whether the server has Spark.",
       {},
       who},
      {"DELETE", "/api/v1/session", Role::Viewer, "Signs out.", {}, sign_out},
      {"PUT",
       "/api/v1/password",
       Role::Viewer,
       "Changes the caller's password, and ends all sessions.",
       {{"old*", "string", "The present password."}, {"password*", "string", "The new one."}},
       change_password},
      {"GET", "/api/v1/accounts", Role::Admin, "Lists the accounts.", {}, list_accounts},
      {"PUT",
       "/api/v1/accounts/{name}",
       Role::Admin,
       "Adds or changes an account.",
       {name, {"role*", roles, "What it may do."}, {"password", "string", "A new password."}},
       save_account},
      {"DELETE", "/api/v1/accounts/{name}", Role::Admin, "Removes an account and its tokens.", {name}, remove_account},
      {"GET",
       "/api/v1/tokens",
       Role::Viewer,
       "Lists the caller's API tokens; for an administrator, all.",
       {},
       list_tokens},
      {"POST",
       "/api/v1/tokens",
       Role::Viewer,
       "Makes an API token, which is shown only this once.",
       {{"label*", "string", "What it is for."}, {"role", roles, "A lower role than the caller's."}},
       add_token},
      {"DELETE",
       "/api/v1/tokens/{id}",
       Role::Viewer,
       "Revokes a token.",
       {{"id*", "integer", "The token's id."}},
       revoke_token},
      {"GET",
       "/api/v1/audit",
       Role::Admin,
       "Who changed or was refused what, newest first.",
       {{"before", "integer", "Only those with a lower id."}},
       audit_trail},
  };
}

}  // namespace samovar::server
