#pragma once

#include <map>
#include <string>

#include "connect/java/installation.hpp"
#include "data/value_settings.hpp"

namespace samovar::db {

// Whose SQL is spoken. See Dialect.
enum class Product {
  Generic,
  PostgreSql,
  Redshift,
  MySql,
  Sqlite,
  SqlServer,
  Oracle,
  Db2,
  Hive,
  H2,
  Hsqldb,
  Derby,
  Informix,
  Sybase,
  Vertica,
  Snowflake,
  Netezza
};
// How it gets there. See Connection.
enum class Transport { Libpq, Libmariadb, Sqlite, Odbc, Jdbc };
enum class LetterCase { Kept, Lower, Upper };

// How to reach a database, and how a document wants names and values sent to it.
struct Settings {
  // "" when unset. Names match ignoring case.
  std::string option(std::string_view option_name) const;
  void set_option(std::string_view option_name, std::string value);
  // One that a JDBC driver is also given.
  void set_property(const std::string& option_name, const std::string& value);
  // Another database of the same server.
  void set_database(const std::string& other);
  // Equal for settings whose connections are interchangeable. It holds the password, so never show it.
  std::string identity() const;
  // Whether many rows of values can be sent as arrays. See SqlBuilder.
  bool has_arrays() const { return product == Product::PostgreSql && transport == Transport::Libpq; }
  bool has_untyped_strings() const { return sends_untyped || option("stringtype") == "unspecified"; }

  std::string name;  // For messages.
  Product product = Product::Generic;
  Transport transport = Transport::Jdbc;
  // `database` is SQLite's file, or ODBC's data source or connection string.
  std::string host, port, database, user, password;
  std::string jdbc_url, jdbc_driver;           // Set wherever JDBC could serve.
  std::map<std::string, std::string> options;  // JDBC's.
  std::string connect_sql;
  int64_t isolation = 0;  // JDBC's number for the level, or 0. Other transports need it in the SQL.

  std::string preferred_schema, schema_separator = ".";
  bool quotes_all = false, keeps_reserved_case = true;
  LetterCase forced_case = LetterCase::Kept;
  bool has_booleans = true;    // Otherwise they are written as Y and N.
  bool sends_untyped = false;  // PostgreSQL reads every value as its column would read text.
  bool has_timestamps = true;  // Otherwise they are read as dates.
  ValueSettings values;

  // Only for Transport::Jdbc.
  std::map<std::string, std::string> jdbc_properties;  // The options that are not in the URL, as they are spelt.
  java::Settings java;
  bool has_strict_numbers = false;  // Oracle's NUMBER(38) is a decimal, and not an integer.
};

// The transport that reaches a product without ODBC or JDBC being set up, else Transport::Jdbc.
Transport usual_transport(Product product);

// Sets the product, the transport, the address and the options from a `jdbc:` URL.
void apply_jdbc_url(Settings& settings, std::string_view url);
// Only what follows the database there: `?a=1&b=2` or `;a=1;b=2`.
void apply_url_options(Settings& settings, std::string_view rest);

}  // namespace samovar::db
