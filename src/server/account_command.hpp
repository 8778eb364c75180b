#pragma once

#include "server/settings.hpp"

// `samovar account`: for whoever can read the server's state folder. The server may be running.
namespace samovar::server {

// Reads the password from the terminal or the standard input.
void set_account(const Settings& settings, const std::string& name, const std::string& role);
void remove_account(const Settings& settings, const std::string& name);
void list_accounts(const Settings& settings);
void print_token(const Settings& settings, const std::string& name, const std::string& label);
void print_link(const Settings& settings);

}  // namespace samovar::server
