#include "server/account_command.hpp"

#include <unistd.h>

#include <iostream>

#include "base/local_file.hpp"
#include "server/services.hpp"

namespace samovar::server {
namespace {

struct Opened {
  explicit Opened(const Settings& settings) : folder(state_folder(settings)) {}

  std::filesystem::path folder;
  Secrets secrets{folder / "key"};
  Store store{folder / "server.db"};
  Accounts accounts{store};
};

std::string read_password() {
  if (isatty(STDIN_FILENO) != 0) return getpass("Password: ");
  std::string line;
  std::getline(std::cin, line);
  return line;
}

}  // namespace

void set_account(const Settings& settings, const std::string& name, const std::string& role) {
  const Role parsed = parse_role(role);
  Opened(settings).accounts.save(name, parsed, read_password());
}

void remove_account(const Settings& settings, const std::string& name) { Opened(settings).accounts.remove(name); }

void list_accounts(const Settings& settings) {
  for (const Json& account : Opened(settings).store.all("SELECT name, role FROM accounts ORDER BY name")) {
    fmt::print("{}\t{}\n", text_member(account, "name"), text_member(account, "role"));
  }
}

void print_token(const Settings& settings, const std::string& name, const std::string& label) {
  Opened state(settings);
  const Json account = state.store.one("SELECT role FROM accounts WHERE name = ?", {name});
  if (account.is_null()) throw invalid("there is no account {}", shown(name));
  const Role role = parse_role(account["role"]);
  fmt::print("{}\n", text_member(state.accounts.new_api_token({name, role}, label, role), "token"));
}

void print_link(const Settings& settings) {
  Opened state(settings);
  if (!std::filesystem::exists(state.folder / "address"))
    throw environment("start the server first: samovar serve {}", settings.folder);
  fmt::print("{}#link={}\n", read_small_file(state.folder / "address"), state.accounts.new_link());
}

}  // namespace samovar::server
