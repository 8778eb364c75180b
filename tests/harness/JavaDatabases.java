import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.net.InetAddress;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.StringJoiner;
import org.apache.derby.drda.NetworkServerControl;
import org.h2.tools.Server;

/**
 * Serves H2 and Derby on the two ports that it is given. Each line of its input is a URL and statements, with tabs
 * between them. It answers with the rows, and then a line that starts with "=" and holds any error.
 */
public class JavaDatabases {
  /** A procedure for Derby. */
  public static void divide(int dividend, int[] divisor, String[] words) {
    words[0] = dividend + " by " + divisor[0];
    divisor[0] = dividend / divisor[0];
  }

  public static void main(String[] ports) throws Exception {
    Server.createTcpServer("-tcpPort", ports[0], "-ifNotExists", "-tcpDaemon").start();
    new NetworkServerControl(InetAddress.getLoopbackAddress(), Integer.parseInt(ports[1])).start(null);
    PrintStream out = new PrintStream(System.out, true, StandardCharsets.UTF_8);
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String line; (line = in.readLine()) != null; ) {
      String[] parts = line.split("\t");
      try (Connection connection = DriverManager.getConnection(parts[0], "etl", "etl");
          Statement statement = connection.createStatement()) {
        for (int i = 1; i < parts.length; i++) {
          if (statement.execute(parts[i])) print(statement.getResultSet(), out);
        }
        out.println("=");
      } catch (SQLException error) {
        out.println("=" + error.toString().replace('\n', ' '));
      }
    }
    System.exit(0);
  }

  private static void print(ResultSet rows, PrintStream out) throws SQLException {
    while (rows.next()) {
      StringJoiner cells = new StringJoiner("\t", "|", "");
      for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
        cells.add(rows.getString(i) == null ? "NULL" : rows.getString(i));
      }
      out.println(cells);
    }
  }
}
