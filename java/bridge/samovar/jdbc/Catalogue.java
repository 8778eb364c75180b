package samovar.jdbc;

import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;

/** What a database holds, as its driver tells. */
final class Catalogue {
  private Catalogue() {}

  /** Schemas and names in turn. The kind KEY gives the columns of a table's primary key. */
  static String[] list(Connection connection, Product product, String kind, String schema, String table)
      throws SQLException {
    DatabaseMetaData facts = connection.getMetaData();
    // Oracle would list the tables of every user.
    String wanted = !schema.isEmpty() ? schema : product == Product.ORACLE ? connection.getSchema() : null;
    return switch (kind) {
      case "CATALOGUE" -> names(facts.getCatalogs(), 0, 1, null);
      case "SCHEMA" -> names(facts.getSchemas(), 0, 1, null);
      case "PROCEDURE" -> names(facts.getProcedures(null, wanted, "%"), 2, 3, wanted);
      case "KEY" -> keyOf(facts.getPrimaryKeys(null, wanted, table));
      default -> {
        String[] types = kind.equals("TABLE") ? new String[] {kind, "BASE TABLE"} : new String[] {kind};
        yield names(facts.getTables(null, wanted, "%", types), 2, 3, wanted);
      }
    };
  }

  private static String[] names(ResultSet result, int schemaColumn, int nameColumn, String wanted) throws SQLException {
    List<String> names = new ArrayList<>();
    try (ResultSet rows = result) {
      while (rows.next()) {
        String schema = schemaColumn == 0 ? null : rows.getString(schemaColumn);
        if (schema == null) schema = "";
        // To the driver, the schema's name was a pattern.
        if (wanted == null ? schema.equalsIgnoreCase("information_schema") : !schema.equalsIgnoreCase(wanted)) continue;
        names.add(schema);
        names.add(rows.getString(nameColumn));
      }
    }
    return names.toArray(String[]::new);
  }

  private static String[] keyOf(ResultSet result) throws SQLException {
    TreeMap<Integer, String> columns = new TreeMap<>();
    try (ResultSet rows = result) {
      while (rows.next()) {
        String name = rows.getString("COLUMN_NAME");
        columns.put(rows.getInt("KEY_SEQ"), name);
      }
    }
    return columns.values().stream().flatMap(name -> List.of("", name).stream()).toArray(String[]::new);
  }
}
