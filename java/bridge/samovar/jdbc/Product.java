package samovar.jdbc;

/** The databases whose drivers need something of their own. */
enum Product {
  POSTGRESQL,
  MYSQL,
  SQL_SERVER,
  ORACLE,
  HIVE,
  OTHER;

  /** Whether the driver gets values from its server as ISO text, and so gives that fastest and unchanged. */
  boolean sendsText() {
    return this == POSTGRESQL || this == MYSQL || this == HIVE;
  }
}
