#include "connect/database/jdbc_drivers.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <mutex>
#include <set>

#include "base/error.hpp"
#include "base/strings.hpp"

namespace samovar::db {
namespace {

struct Driver {
  std::string_view scheme;  // What follows "jdbc:".
  Product product;
  std::string_view jar;
  std::string_view classes;  // With spaces between them, the newest first.
};

const Driver* driver_of(std::string_view url) {
  using enum Product;
  static constexpr auto drivers = std::to_array<Driver>({
      {"as400:", Db2, "jt400.jar", "com.ibm.as400.access.AS400JDBCDriver"},
      {"db2:", Db2, "db2jcc4.jar", "com.ibm.db2.jcc.DB2Driver"},
      {"derby://", Derby, "derbyclient.jar",
       "org.apache.derby.client.ClientAutoloadedDriver org.apache.derby.jdbc.ClientDriver"},
      {"derby:", Derby, "derby.jar",
       "org.apache.derby.jdbc.EmbeddedDriver org.apache.derby.iapi.jdbc.AutoloadedDriver"},
      {"firebirdsql:", Generic, "jaybird.jar", "org.firebirdsql.jdbc.FBDriver"},
      {"h2:", H2, "h2.jar", "org.h2.Driver"},
      {"hive2:", Hive, "hive-jdbc-standalone.jar",
       "org.apache.hive.jdbc.HiveDriver com.cloudera.hive.jdbc.HS2Driver com.simba.hive.jdbc41.HS2Driver"},
      {"hive:", Hive, "hive-jdbc.jar", "org.apache.hadoop.hive.jdbc.HiveDriver"},
      {"hsqldb:", Hsqldb, "hsqldb.jar", "org.hsqldb.jdbc.JDBCDriver org.hsqldb.jdbcDriver"},
      {"impala:", Hive, "ImpalaJDBC42.jar",
       "com.cloudera.impala.jdbc.Driver com.cloudera.impala.jdbc41.Driver com.simba.impala.jdbc41.Driver"},
      {"informix-sqli:", Informix, "ifxjdbc.jar", "com.informix.jdbc.IfxDriver"},
      {"jtds:sqlserver:", SqlServer, "jtds.jar", "net.sourceforge.jtds.jdbc.Driver"},
      {"jtds:sybase:", Sybase, "jtds.jar", "net.sourceforge.jtds.jdbc.Driver"},
      {"mariadb:", MySql, "mariadb-java-client.jar", "org.mariadb.jdbc.Driver"},
      {"monetdb:", Generic, "monetdb-jdbc.jar", "org.monetdb.jdbc.MonetDriver nl.cwi.monetdb.jdbc.MonetDriver"},
      {"mysql:", MySql, "mysql-connector-j.jar",
       "com.mysql.cj.jdbc.Driver com.mysql.jdbc.Driver org.mariadb.jdbc.Driver"},
      {"netezza:", Netezza, "nzjdbc.jar", "org.netezza.Driver"},
      {"oracle:", Oracle, "ojdbc11.jar", "oracle.jdbc.OracleDriver oracle.jdbc.driver.OracleDriver"},
      {"postgresql:", PostgreSql, "postgresql.jar", "org.postgresql.Driver"},
      {"redshift:", Redshift, "redshift-jdbc42.jar",
       "com.amazon.redshift.Driver com.amazon.redshift.jdbc42.Driver com.amazon.redshift.jdbc.Driver"},
      {"snowflake:", Snowflake, "snowflake-jdbc.jar",
       "net.snowflake.client.api.driver.SnowflakeDriver net.snowflake.client.jdbc.SnowflakeDriver"},
      {"spark:", Hive, "SparkJDBC42.jar", "com.simba.spark.jdbc.Driver com.simba.spark.jdbc41.Driver"},
      {"sqlite:", Sqlite, "sqlite-jdbc.jar", "org.sqlite.JDBC"},
      {"sqlserver:", SqlServer, "mssql-jdbc.jar", "com.microsoft.sqlserver.jdbc.SQLServerDriver"},
      {"sybase:", Sybase, "jconn4.jar", "com.sybase.jdbc4.jdbc.SybDriver com.sybase.jdbc3.jdbc.SybDriver"},
      {"vertica:", Vertica, "vertica-jdbc.jar", "com.vertica.jdbc.Driver com.vertica.Driver"},
  });
  const auto* const found = std::ranges::find_if(drivers, [&](const Driver& driver) {
    return equals_ignoring_case(url.substr(0, driver.scheme.size() + 5), fmt::format("jdbc:{}", driver.scheme));
  });
  return found == drivers.end() ? nullptr : found;
}

// Each step of each run asks, and a folder may hold hundreds of jars.
bool has_driver(const java::Settings& settings, const std::string& name) {
  static std::mutex mutex;
  static std::set<std::pair<std::vector<std::string>, std::string>> found;
  const std::lock_guard lock(mutex);
  if (found.contains({settings.class_path, name})) return true;
  if (!has_class(settings, name)) return false;
  found.emplace(settings.class_path, name);
  return true;
}

bool can_use_driver(const Settings& settings) {
  try {
    require_driver(settings);
    return true;
  } catch (const Error&) {
    return false;
  }
}

}  // namespace

Product product_of_url(std::string_view url) {
  const Driver* driver = driver_of(url);
  return driver == nullptr ? Product::Generic : driver->product;
}

void choose_transport(Settings& settings, const std::function<std::string(std::string_view)>& variable) {
  if (settings.jdbc_url.empty() || settings.transport == Transport::Sqlite) return;
  const std::vector<std::string> own_jars = settings.java.class_path;
  settings.java = java::read_settings(variable, settings.values);
  settings.java.class_path.insert(settings.java.class_path.begin(), own_jars.begin(), own_jars.end());
  const char* of_shell = std::getenv("SAMOVAR_JDBC");
  const std::string own = variable("SAMOVAR_JDBC"), choice = own.empty() && of_shell != nullptr ? of_shell : own;
  const bool may_choose = choice.empty() && settings.transport == Transport::Odbc && settings.option("driver").empty();
  if (is_yes(choice) || (may_choose && can_use_driver(settings))) settings.transport = Transport::Jdbc;
}

std::string require_driver(const Settings& settings) {
  java::require_java(settings.java);
  const Driver* driver = driver_of(settings.jdbc_url);
  std::vector<std::string> classes = driver == nullptr ? std::vector<std::string>() : split(driver->classes, " ");
  if (!settings.jdbc_driver.empty()) classes.insert(classes.begin(), settings.jdbc_driver);
  if (classes.empty()) return "";
  for (const std::string& name : classes) {
    if (has_driver(settings.java, name)) return name;
  }
  throw environment("no jar holds the JDBC driver {}\n  {}", classes.front(),
                    java::where_jars_go(driver == nullptr ? "its jar" : driver->jar));
}

}  // namespace samovar::db
