#include "server/accounts.hpp"

#include <sodium.h>

#include "base/error.hpp"
#include "base/strings.hpp"
#include "server/http/message.hpp"
#include "server/secrets.hpp"

namespace samovar::server {
namespace {

constexpr std::array role_names = {"nobody", "viewer", "operator", "editor", "admin"};
constexpr int64_t minute = 60'000, link_life = 60 * minute, session_life = minute * 60 * 24 * 30,
                  attempt_window = 5 * minute;
constexpr int most_attempts_on_account = 5, most_attempts_from_address = 50;
constexpr size_t shortest_password = 8, longest_name = 100;

std::string hash_of(const std::string& password) {
  std::array<char, crypto_pwhash_STRBYTES> hash{};
  if (crypto_pwhash_str_alg(hash.data(), password.data(), password.size(), crypto_pwhash_OPSLIMIT_INTERACTIVE,
                            crypto_pwhash_MEMLIMIT_INTERACTIVE, crypto_pwhash_ALG_ARGON2ID13) != 0) {
    throw environment("there is not enough memory to hash a password");
  }
  return hash.data();
}

// Its timing tells nothing of the password, and it means nothing to another process.
std::string fingerprint(const std::string& password) {
  static const std::string salt = random_token();
  return digest_of(salt + password);
}

}  // namespace

std::string role_name(Role role) { return role_names.at(static_cast<size_t>(role)); }

Role parse_role(const std::string& name) {
  const auto* found = std::find(role_names.begin() + 1, role_names.end(), name);
  if (found == role_names.end()) throw invalid("the role {} is not viewer, operator, editor or admin", shown(name));
  return static_cast<Role>(found - role_names.begin());
}

void Accounts::save(const std::string& name, Role role, const std::optional<std::string>& password) {
  if (name.empty() || name.size() > longest_name || name.find_first_of(":/\r\n") != std::string::npos) {
    throw invalid("an account's name has 1 to {} bytes, and no colon or slash", longest_name);
  }
  if (password && password->size() < shortest_password)
    throw invalid("a password needs {} characters or more", shortest_password);
  const Json hash = password ? Json(hash_of(*password)) : Json();
  store_.transaction(Store::Commit::Synced, [&] {
    store_.run(
        "INSERT INTO accounts VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET role = ?2, password_hash = coalesce(?3, "
        "password_hash)",
        {name, role_name(role), hash});
    if (password) store_.run("DELETE FROM tokens WHERE account = ? AND kind = 'session'", {name});
  });
}

void Accounts::remove(const std::string& name) {
  store_.transaction(Store::Commit::Synced, [&] {
    if (store_.one("DELETE FROM accounts WHERE name = ? RETURNING name", {name}).is_null()) {
      throw Refusal(404, fmt::format("there is no account {}", shown(name)));
    }
  });
}

bool Accounts::has_admin_with_password() {
  return !store_.one("SELECT 1 FROM accounts WHERE role = 'admin' AND password_hash IS NOT NULL").is_null();
}

void Accounts::add_carte_account(const std::string& name, const std::string& password) {
  carte_accounts_[name] = fingerprint(password);
}

void Accounts::count_attempt(const std::string& key, int limit) {
  std::erase_if(attempts_, [time = now()](const auto& entry) { return entry.second.since + attempt_window < time; });
  if (attempts_.try_emplace(key, Attempts{0, now()}).first->second.count >= limit) {
    throw Refusal(429, "too many wrong passwords. Wait five minutes");
  }
}

bool Accounts::verify(const std::string& hash, const std::string& password) {
  // An account that does not exist takes as long as one that does.
  static const std::string decoy = hash_of(random_token());
  return crypto_pwhash_str_verify((hash.empty() ? decoy : hash).c_str(), password.data(), password.size()) == 0;
}

Caller Accounts::by_password(const std::string& name, const std::string& password, const std::string& address) {
  const Json account = store_.one("SELECT role, password_hash FROM accounts WHERE name = ?", {name});
  const std::string hash = text_member(account, "password_hash"), print = fingerprint(password);
  const std::string on_account = address + " " + digest_of(name);
  const auto is_known = [&] {
    const std::lock_guard lock(mutex_);
    count_attempt(address, most_attempts_from_address);
    count_attempt(on_account, most_attempts_on_account);
    const auto& prints = account.is_null() ? carte_accounts_ : verified_;
    const auto found = prints.find(account.is_null() ? name : hash);
    return found != prints.end() && found->second == print;
  };
  if (!is_known()) {
    hashing_.acquire();
    const std::unique_ptr<Accounts, void (*)(Accounts*)> turn(this, [](Accounts* self) { self->hashing_.release(); });
    // Again, as many may have waited for their turn.
    const bool is_right = is_known() || verify(hash, password);
    const std::lock_guard lock(mutex_);
    if (!is_right) {
      for (const std::string& key : {address, on_account})
        ++attempts_.try_emplace(key, Attempts{0, now()}).first->second.count;
      // People type their password into the wrong box, so only a real name is kept.
      audit(account.is_null() ? "" : name, address, "wrong password", "", 401);
      throw Refusal(401, "wrong name or password");
    }
    verified_[hash] = print;
  }
  return account.is_null() ? Caller{name, Role::Editor, 0, true} : Caller{name, parse_role(account["role"])};
}

Caller Accounts::caller_of(const Json& token) {
  const Json account =
      token.is_null() ? Json() : store_.one("SELECT role FROM accounts WHERE name = ?", {token["account"]});
  if (account.is_null() || member_or(token, "expires", INT64_MAX) < now())
    throw Refusal(401, "the token is wrong, used or too old");
  const Role role = parse_role(account["role"]);
  return {token["account"], token["role"].is_null() ? role : std::min(role, parse_role(token["role"])), token["id"]};
}

Caller Accounts::by_token(const std::string& token) {
  return caller_of(store_.one("SELECT * FROM tokens WHERE hash = ? AND kind != 'link'", {digest_of(token)}));
}

Caller Accounts::by_link(const std::string& token) {
  return caller_of(store_.one("DELETE FROM tokens WHERE hash = ? AND kind = 'link' RETURNING *", {digest_of(token)}));
}

Json Accounts::new_token(const std::string& account, const char* kind, const Json& label, const Json& role,
                         const Json& expires) {
  const std::string token = random_token();
  Json made = store_.one(
      "INSERT INTO tokens (hash, account, kind, label, role, created, expires) VALUES (?, ?, ?, ?, ?, ?, ?) RETURNING "
      "id",
      {digest_of(token), account, kind, label, role, now(), expires});
  made["token"] = token;
  return made;
}

std::string Accounts::new_link() {
  save("owner", Role::Admin, std::nullopt);
  return new_token("owner", "link", nullptr, nullptr, now() + link_life)["token"];
}

std::string Accounts::new_session(const Caller& caller) {
  if (caller.is_from_carte_file) throw Refusal(403, "this account is only for Carte's protocol");
  return new_token(caller.name, "session", nullptr, nullptr, now() + session_life)["token"];
}

Json Accounts::new_api_token(const Caller& caller, const std::string& label, Role role) {
  return new_token(caller.name, "api", label, role_name(std::min(role, caller.role)), nullptr);
}

void Accounts::audit(const std::string& account, const std::string& address, const std::string& action,
                     const std::string& subject, int status) {
  constexpr size_t longest = 500;
  store_.run("INSERT INTO audit (time, account, address, action, subject, status) VALUES (?, ?, ?, ?, ?, ?)",
             {now(), account, address, action.substr(0, longest), subject.substr(0, longest), status});
}

}  // namespace samovar::server
