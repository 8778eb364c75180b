#include "kettle/connection_types.hpp"

#include <algorithm>
#include <array>

#include "base/error.hpp"
#include "base/strings.hpp"

namespace samovar::kettle {
namespace {

using enum db::Product;

struct ConnectionType {
  std::string_view id, name;
  db::Product product;
  // After "jdbc:". {0} is the host, {1} a colon and the port if there is one, and {2} the database.
  std::string_view url;
  // What comes before the first option in the URL, and before the others. Empty: the options are properties.
  std::string_view option_signs = ";;";
  std::string_view driver;  // Unless jdbc_drivers.cpp knows it by the URL.
  std::string_view port;    // Where the driver has no default.
};

constexpr auto types = std::to_array<ConnectionType>({
    {"AS/400", "AS/400", Db2, "as400://{0}/{2}"},
    {"AZURESQLDB", "Azure SQL DB", SqlServer, "sqlserver://{0}{1};databaseName={2};encrypt=true"},
    {"CACHE", "Intersystems Cache", Generic, "Cache://{0}{1}/{2}", ";;", "com.intersys.jdbc.CacheDriver", "1972"},
    {"DB2", "IBM DB2", Db2, "db2://{0}{1}/{2}", "", "", "50000"},
    {"DERBY", "Apache Derby", Derby, "derby://{0}{1}/{2}"},
    {"EXASOL4", "Exasol 4", Generic, "exa:{0}{1}", ";;", "com.exasol.jdbc.EXADriver", "8563"},
    {"EXTENDB", "ExtenDB", Generic, "xdb://{0}{1}/{2}", ";;", "com.extendb.connect.XDBDriver", "6453"},
    {"FIREBIRD", "Firebird SQL", Generic, "firebirdsql://{0}{1}/{2}", "?&"},
    {"GOOGLEBIGQUERY", "Google BigQuery", Generic, "bigquery://{0}{1};ProjectId={2}", ";;",
     "com.simba.googlebigquery.jdbc42.Driver", "443"},
    {"GREENPLUM", "Greenplum", PostgreSql, "postgresql://{0}{1}/{2}", "?&"},
    {"H2", "H2", H2, "h2:tcp://{0}{1}/{2}"},
    {"HIVE", "Hadoop Hive", Hive, "hive://{0}{1}/{2}", ";;", "", "10000"},
    {"HIVE2", "Hadoop Hive 2", Hive, "hive2://{0}{1}/{2}", ";;", "", "10000"},
    {"HIVE2SIMBA", "Hadoop Hive 2 with Simba Driver", Hive, "hive2://{0}{1}/{2}", ";;",
     "com.simba.hive.jdbc41.HS2Driver", "10000"},
    {"HYPERSONIC", "Hypersonic", Hsqldb, "hsqldb:hsql://{0}{1}/{2}"},
    {"IMPALA", "Impala", Hive, "hive2://{0}{1}/{2}", ";;", "", "21050"},
    {"IMPALASIMBA", "Cloudera Impala", Hive, "impala://{0}{1}/{2}", ";;", "", "21050"},
    {"INFINIDB", "Calpont InfiniDB", MySql, "mysql://{0}{1}/{2}", "?&"},
    {"INFOBRIGHT", "Infobright", MySql, "mysql://{0}{1}/{2}", "?&", "", "5029"},
    {"INFORMIX", "Informix", Informix, "informix-sqli://{0}{1}/{2}", ";;", "", "1526"},
    {"INGRES", "Ingres", Generic, "ingres://{0}{1}/{2}", ";;", "com.ingres.jdbc.IngresDriver", "II7"},
    {"INTERBASE", "Borland Interbase", Generic, "interbase://{0}{1}/{2}", ";;", "interbase.interclient.Driver"},
    {"KINGBASEES", "KingbaseES", Generic, "kingbase://{0}{1}/{2}", "?&", "com.kingbase.Driver"},
    {"LucidDB", "LucidDB", Generic, "luciddb:http://{0}{1}", ";;", "org.luciddb.jdbc.LucidDbClientDriver"},
    {"MARIADB", "MariaDB", MySql, "mariadb://{0}{1}/{2}", "?&"},
    {"MONETDB", "MonetDB", Generic, "monetdb://{0}{1}/{2}", "?&"},
    {"MSSQL", "MS SQL Server", SqlServer, "jtds:sqlserver://{0}{1}/{2}"},
    {"MSSQLNATIVE", "MS SQL Server (Native)", SqlServer, "sqlserver://{0}{1};databaseName={2}"},
    {"MYSQL", "MySQL", MySql, "mysql://{0}{1}/{2}", "?&"},
    {"NEOVIEW", "Neoview", Generic, "hpt4jdbc://{0}{1}/:schema={2}", ";;", "com.hp.t4jdbc.HPT4Driver", "18650"},
    {"NETEZZA", "Netezza", Netezza, "netezza://{0}{1}/{2}", "?&"},
    {"ORACLE", "Oracle", Oracle, "oracle:thin:@{0}{1}:{2}", "", "", "1521"},
    {"ORACLERDB", "Oracle RDB", Generic, "rdbThin://{0}{1}/{2}", "", "oracle.rdb.jdbc.rdbThin.Driver"},
    {"POSTGRESQL", "PostgreSQL", PostgreSql, "postgresql://{0}{1}/{2}", "?&"},
    {"REDSHIFT", "Redshift", Redshift, "redshift://{0}{1}/{2}", "?&", "", "5439"},
    {"SAPDB", "MaxDB (SAP DB)", Generic, "sapdb://{0}/{2}", ";;", "com.sap.dbtech.jdbc.DriverSapDB"},
    {"SNOWFLAKE", "Snowflake", Snowflake, "snowflake://{0}{1}/?db={2}", "?&"},
    {"SNOWFLAKEHV", "Snowflake", Snowflake, "snowflake://{0}{1}/?db={2}", "?&"},
    {"SPARKSIMBA", "SparkSQL", Hive, "spark://{0}{1}/{2}", ";;", "", "10015"},
    {"SQLBASE", "Gupta SQL Base", Generic, "sqlbase://{0}{1}/{2}", ";;", "jdbc.gupta.sqlbase.SqlbaseDriver", "2155"},
    {"SQLITE", "SQLite", Sqlite, "sqlite:{2}", "?&"},
    {"SYBASE", "Sybase", Sybase, "jtds:sybase://{0}{1}/{2}", ";;", "", "5001"},
    {"SYBASEIQ", "SybaseIQ", Sybase, "sybase:Tds:{0}{1}/{2}", "?&", "", "2638"},
    {"TERADATA", "Teradata", Generic, "teradata://{0}", "/,", "com.teradata.jdbc.TeraDriver"},
    {"UNIVERSE", "UniVerse database", Generic, "ibm-u2://{0}/{2}", ";;", "com.ibm.u2.jdbc.UniJDBCDriver"},
    {"VECTORWISE", "Ingres VectorWise", Generic, "ingres://{0}{1}/{2}", ";;", "com.ingres.jdbc.IngresDriver", "VW7"},
    {"VERTICA", "Vertica", Vertica, "vertica://{0}{1}/{2}", "?&"},
    {"VERTICA5", "Vertica 5+", Vertica, "vertica://{0}{1}/{2}", "?&"},
});

const ConnectionType* find_type(std::string_view type) {
  const auto* const found = std::ranges::find_if(types, [&](const ConnectionType& known) {
    return equals_ignoring_case(known.id, type) || equals_ignoring_case(known.name, type);
  });
  return found == types.end() ? nullptr : found;
}

// The database is a SID, a service name after a slash, or without a host a TNS name or a whole description.
std::string_view oracle_url(const db::Settings& settings, const UrlParts& parts) {
  if (equals_ignoring_case(parts.access, "OCI")) {
    return settings.host.empty() || settings.port.empty()
               ? "oracle:oci:@{2}"
               : "oracle:oci:@(description=(address=(host={0})(protocol=tcp)(port={3}))(connect_data=(sid={2})))";
  }
  if (settings.database.starts_with('/') || settings.database.starts_with(':')) return "oracle:thin:@{0}{1}{2}";
  return settings.host.empty() ? "oracle:thin:@{2}" : "";
}

// Empty where the type's usual one fits.
std::string_view special_url(const db::Settings& settings, const UrlParts& parts) {
  const bool is_embedded = settings.host.empty();
  switch (settings.product) {
    case Oracle:
      return oracle_url(settings, parts);
    case Derby:
      return is_embedded ? "derby:{2}" : "";
    case H2:
      return is_embedded || settings.database.starts_with("mem:") ? "h2:{2}" : "";
    case Hsqldb:
      return is_embedded ? "hsqldb:{2}" : "";
    default:
      return "";
  }
}

void add_own_options(db::Settings& settings, const ConnectionType& type, const UrlParts& parts) {
  std::map<std::string, std::string>& options = settings.jdbc_properties;
  if (type.id == "IMPALA" && !options.contains("principal")) options.emplace("auth", "noSasl");
  if (type.product == Snowflake && !parts.warehouse.empty()) options.emplace("warehouse", parts.warehouse);
  if (type.product == Informix) settings.jdbc_url += fmt::format(":INFORMIXSERVER={};DELIMIDENT=Y", parts.server_name);
  if (type.id == "TERADATA" && !settings.database.empty()) options.emplace("DATABASE", settings.database);
  if (type.id == "TERADATA" && !settings.port.empty()) options.emplace("DBS_PORT", settings.port);
  if (!type.url.starts_with("sqlserver:")) return;
  if (parts.has_integrated_security) options.emplace("integratedSecurity", "true");
  if (auto instance = options.extract("instance")) options.emplace("instanceName", instance.mapped());
}

}  // namespace

db::Product product_of(std::string_view type) {
  const ConnectionType* known = find_type(type);
  return known == nullptr ? Generic : known->product;
}

void set_jdbc_url(db::Settings& settings, std::string_view type, const UrlParts& parts) {
  const ConnectionType* known = find_type(type);
  if (known == nullptr)
    throw unsupported("the type {} is not supported. Use a generic connection, or ODBC access", shown(type));
  const std::string port = settings.port.empty() ? std::string(known->port) : settings.port;
  const std::string_view special = special_url(settings, parts);
  std::string host = settings.host;
  if (known->product == Snowflake && host.find(".snowflakecomputing.") == std::string::npos)
    host += ".snowflakecomputing.com";
  settings.jdbc_driver = known->driver;
  settings.jdbc_url = "jdbc:" + fmt::format(fmt::runtime(special.empty() ? known->url : special), host,
                                            port.empty() ? "" : ":" + port, settings.database, port);
  add_own_options(settings, *known, parts);
  const std::string_view signs = known->option_signs;
  if (signs.empty()) return;
  bool has_options = signs[0] == '?' && settings.jdbc_url.find('?') != std::string::npos;
  for (const auto& [name, value] : std::exchange(settings.jdbc_properties, {}))
    settings.jdbc_url += fmt::format("{}{}={}", signs[std::exchange(has_options, true) ? 1 : 0], name, value);
}

}  // namespace samovar::kettle
