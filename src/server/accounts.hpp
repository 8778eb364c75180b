#pragma once

#include <optional>
#include <semaphore>

#include "server/store.hpp"

namespace samovar::server {

// Each may do what those before it may.
enum class Role { Nobody, Viewer, Operator, Editor, Admin };

std::string role_name(Role role);
Role parse_role(const std::string& name);

struct Caller {
  std::string name;
  Role role = Role::Nobody;
  int64_t token = 0;
  bool is_from_carte_file = false;  // Such an account may name any path, as in Carte.
};

// Who may do what. Tokens and passwords are kept only as hashes. Thread-safe.
class Accounts {
 public:
  explicit Accounts(Store& store) : store_(store) {}

  // Adds or changes one. A new password ends its sessions.
  void save(const std::string& name, Role role, const std::optional<std::string>& password);
  void remove(const std::string& name);
  bool has_admin_with_password();
  // Before the server listens. It is never stored.
  void add_carte_account(const std::string& name, const std::string& password);

  // These refuse wrong credentials, and any after too many wrong ones from that address.
  Caller by_password(const std::string& name, const std::string& password, const std::string& address);
  Caller by_token(const std::string& token);
  // A link works once.
  Caller by_link(const std::string& token);

  // For whoever can read the server's files: signs in as the administrator "owner".
  std::string new_link();
  std::string new_session(const Caller& caller);
  // {id, token}. It can do no more than `role`, nor than its account.
  Json new_api_token(const Caller& caller, const std::string& label, Role role);

  void audit(const std::string& account, const std::string& address, const std::string& action,
             const std::string& subject, int status);

 private:
  struct Attempts {
    int count = 0;
    int64_t since = 0;
  };

  Json new_token(const std::string& account, const char* kind, const Json& label, const Json& role,
                 const Json& expires);
  Caller caller_of(const Json& token);
  void count_attempt(const std::string& key, int limit);
  bool verify(const std::string& hash, const std::string& password);

  Store& store_;
  std::map<std::string, std::string> carte_accounts_;
  std::counting_semaphore<> hashing_{2};  // Each hash takes 64 MiB.
  std::mutex mutex_;
  std::map<std::string, Attempts> attempts_;
  std::map<std::string, std::string> verified_;  // By hash. Carte's clients send the password with every call.
};

}  // namespace samovar::server
