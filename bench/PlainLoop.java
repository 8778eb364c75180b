import java.io.BufferedReader;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Date;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.Statement;

/** db-load and db-extract as a programmer would write them. The arguments are a workload or SQL, a URL and a file. */
public class PlainLoop {
  private static final String TYPES = "LSSLSDSLSS"; // Long, String or Date, for each column of customers.
  private static final int ROWS_AT_ONCE = 2048;

  public static void main(String[] arguments) throws Exception {
    try (Connection connection = DriverManager.getConnection(arguments[1], "etl", "etl");
        Statement statement = connection.createStatement()) {
      connection.setAutoCommit(false);
      switch (arguments[0]) {
        case "db-load" -> load(connection, Path.of(arguments[2]));
        case "db-extract" -> extract(statement, Path.of(arguments[2]));
        default -> statement.execute(arguments[0]);
      }
      connection.commit();
    }
  }

  private static void load(Connection connection, Path file) throws Exception {
    String sql = "insert into customers values (?" + ", ?".repeat(TYPES.length() - 1) + ")";
    try (BufferedReader lines = Files.newBufferedReader(file);
        PreparedStatement insert = connection.prepareStatement(sql)) {
      lines.readLine();
      int rows = 0;
      for (String line; (line = lines.readLine()) != null; ) {
        String[] cells = line.split(";", -1);
        for (int i = 0; i < cells.length; i++) {
          switch (TYPES.charAt(i)) {
            case 'L' -> insert.setLong(i + 1, Long.parseLong(cells[i]));
            case 'D' -> insert.setDate(i + 1, Date.valueOf(cells[i].replace('/', '-')));
            default -> insert.setString(i + 1, cells[i]);
          }
        }
        insert.addBatch();
        if (++rows % ROWS_AT_ONCE == 0) insert.executeBatch();
      }
      insert.executeBatch();
    }
  }

  private static void extract(Statement statement, Path file) throws Exception {
    statement.setFetchSize(ROWS_AT_ONCE);
    try (ResultSet rows = statement.executeQuery("select * from customers");
        Writer out = Files.newBufferedWriter(file)) {
      StringBuilder line = new StringBuilder();
      while (rows.next()) {
        line.setLength(0);
        for (int i = 1; i <= TYPES.length(); i++) {
          switch (TYPES.charAt(i - 1)) {
            case 'L' -> line.append(rows.getLong(i));
            case 'D' -> line.append(rows.getDate(i));
            default -> line.append(rows.getString(i));
          }
          line.append(i < TYPES.length() ? ',' : '\n');
        }
        out.append(line);
      }
    }
  }
}
