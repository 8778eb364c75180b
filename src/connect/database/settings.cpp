#include "connect/database/settings.hpp"

#include <array>
#include <charconv>
#include <filesystem>

#include "base/error.hpp"
#include "base/strings.hpp"

namespace samovar::db {
namespace {

// Removes and returns the text before the first of `ends`.
std::string_view take_until(std::string_view& text, std::string_view ends) {
  const std::string_view taken = text.substr(0, text.find_first_of(ends));
  text.remove_prefix(taken.size());
  return taken;
}

bool skip(std::string_view& text, std::string_view start) {
  if (!text.starts_with(start)) return false;
  text.remove_prefix(start.size());
  return true;
}

std::string percent_decoded(std::string_view text) {
  std::string decoded;
  for (size_t i = 0; i < text.size(); ++i) {
    uint8_t byte = text[i];
    if (byte == '%' && i + 2 < text.size() && std::from_chars(&text[i + 1], &text[i] + 3, byte, 16).ec == std::errc()) {
      i += 2;
    }
    decoded += static_cast<char>(byte);
  }
  return decoded;
}

void read_address(Settings& settings, std::string_view& rest) {
  if (skip(rest, "//")) {
    const bool is_ipv6 = skip(rest, "[");
    settings.host = take_until(rest, is_ipv6 ? "]" : ":/?;\\,");
    skip(rest, "]");
    if (skip(rest, "\\")) settings.set_option("instance", std::string(take_until(rest, ":/;")));
    settings.port = skip(rest, ":") ? take_until(rest, "/?;,") : "";
    if (rest.starts_with(',')) throw unsupported("a JDBC URL with several hosts is not supported");
    skip(rest, "/");
  }
  settings.database = percent_decoded(take_until(rest, "?;"));
}

}  // namespace

void apply_url_options(Settings& settings, std::string_view rest) {
  if (rest.empty()) return;
  const bool is_query = rest.front() == '?';
  for (const std::string& pair : split(rest.substr(1), is_query ? "&" : ";")) {
    std::string_view value = pair;
    const std::string name = fold_case(trimmed(take_until(value, "=")));
    skip(value, "=");
    std::string text = is_query ? percent_decoded(value) : std::string(value);
    if (name == fold_case("user")) {
      settings.user = text;
    } else if (name == fold_case("password")) {
      settings.password = text;
    } else if (name == fold_case("databaseName") || name == fold_case("database")) {
      settings.database = text;
    } else if (!name.empty()) {
      settings.set_option(name, text);
    }
  }
}

std::string Settings::option(std::string_view option_name) const {
  const auto found = options.find(fold_case(option_name));
  return found == options.end() ? "" : found->second;
}

void Settings::set_option(std::string_view option_name, std::string value) {
  options[fold_case(option_name)] = std::move(value);
}

std::string Settings::identity() const {
  // A file has one writer at a time, however it is spelled.
  if (transport == Transport::Sqlite)
    return std::filesystem::weakly_canonical(std::filesystem::absolute("." / std::filesystem::path(database)));
  std::vector<std::string> parts{std::to_string(static_cast<int>(transport)), host, port, database, user, password};
  parts.insert(parts.end(), {jdbc_url, connect_sql, values.zone});
  for (const auto& [option_name, value] : options) parts.insert(parts.end(), {option_name, value});
  return join(parts, std::string(1, '\0'));
}

Transport usual_transport(Product product) {
  switch (product) {
    case Product::PostgreSql:
    case Product::Redshift:
      return Transport::Libpq;
    case Product::MySql:
      return Transport::Libmariadb;
    case Product::Sqlite:
      return Transport::Sqlite;
    case Product::SqlServer:
      return Transport::Odbc;
    default:
      return Transport::Jdbc;
  }
}

void apply_jdbc_url(Settings& settings, std::string_view url) {
  using enum Product;
  static constexpr auto schemes = std::to_array<std::pair<std::string_view, Product>>({
      {"postgresql:", PostgreSql},
      {"redshift:", Redshift},
      {"mysql:", MySql},
      {"mariadb:", MySql},
      {"sqlite:", Sqlite},
      {"sqlserver:", SqlServer},
      {"jtds:sqlserver:", SqlServer},
      {"oracle:", Oracle},
      {"db2:", Db2},
      {"hive2:", Hive},
  });
  std::string_view rest = trimmed(url);
  if (!skip(rest, "jdbc:")) throw invalid("its URL does not start with jdbc:");
  if (skip(rest, "odbc:")) {
    settings.transport = Transport::Odbc;
    settings.host.clear();
    settings.database = rest;
    return;
  }
  settings.product = Generic;
  for (const auto& [scheme, product] : schemes) {
    if (settings.product == Generic && skip(rest, scheme)) settings.product = product;
  }
  settings.transport = usual_transport(settings.product);
  if (settings.transport == Transport::Jdbc) {
    settings.jdbc_url = trimmed(url);
    return;
  }
  if (settings.product == Sqlite) {
    settings.database = take_until(rest, "?");
  } else {
    read_address(settings, rest);
  }
  apply_url_options(settings, rest);
}

}  // namespace samovar::db
