package samovar.jdbc;

import java.sql.BatchUpdateException;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLRecoverableException;
import java.sql.SQLTransientException;
import java.util.Set;
import samovar.bridge.Failure;

/** Tells a statement or a value that was refused from a failure after which going on is pointless. */
final class Faults {
  interface Action {
    void run() throws SQLException;
  }

  interface Question {
    boolean ask() throws SQLException;
  }

  /** SQLSTATE's classes for the connection, the transaction, the login, resources, locks, the operator, the system. */
  private static final Set<String> FATAL_CLASSES = Set.of("08", "25", "28", "40", "53", "55", "57", "58", "70", "XX");
  /** These products give lock time-outs, cancellations and full disks the same states as bad values. */
  private static final Set<Integer> FATAL_ON_MYSQL = Set.of(1021, 1037, 1041, 1114, 1205, 1290, 1317, 1969, 3024);

  private static final Set<Integer> FATAL_ON_SQL_SERVER = Set.of(701, 1101, 1105, 1204, 1205, 1222, 3906, 3930, 9002);
  private static final Set<Integer> FATAL_ON_ORACLE =
      Set.of(
          28, 54, 60, 257, 600, 1000, 1012, 1013, 1089, 1536, 1555, 1652, 1653, 1654, 1658, 1688, 1691, 2049, 2091,
          3113, 3114, 3135, 4020, 4021, 4030, 4031, 8177, 17002, 17008, 17410, 30006, 30036);
  private static final int MOST_CHARACTERS = 2000;

  private Faults() {}

  static Failure of(Throwable thrown, Product product) {
    if (thrown instanceof Failure failure) return failure;
    if (!(thrown instanceof SQLException error)) {
      Failure worded = Failure.of(thrown);
      boolean isBadValue = thrown instanceof IllegalArgumentException || thrown instanceof ArithmeticException;
      return new Failure(isBadValue ? Failure.Kind.INVALID : Failure.Kind.ENVIRONMENT, worded.getMessage(), thrown);
    }
    // The batch's own message may spell out the whole statement.
    if (error instanceof BatchUpdateException && error.getNextException() != null) error = error.getNextException();
    return new Failure(isFatal(error, product) ? Failure.Kind.ENVIRONMENT : Failure.Kind.INVALID, words(error), error);
  }

  /** For clearing up, where an earlier error is the one to report. */
  static void ignore(Action action) {
    holds(
        () -> {
          action.run();
          return true;
        });
  }

  /** Drivers answer what they do not know with an exception, and old ones lack the method. */
  static boolean holds(Question question) {
    try {
      return question.ask();
    } catch (SQLException | RuntimeException | AbstractMethodError unknown) {
      return false;
    }
  }

  private static boolean isFatal(SQLException error, Product product) {
    if (error instanceof SQLRecoverableException || error instanceof SQLNonTransientConnectionException) return true;
    String state = error.getSQLState() == null ? "" : error.getSQLState();
    if (state.startsWith("HYT") || state.equals("HY008")) return true;
    if (state.length() >= 2 && FATAL_CLASSES.contains(state.substring(0, 2))) return true;
    return switch (product) {
      // MariaDB's driver calls every error without a state of its own transient.
      case MYSQL -> FATAL_ON_MYSQL.contains(error.getErrorCode());
      case SQL_SERVER -> FATAL_ON_SQL_SERVER.contains(error.getErrorCode());
      case ORACLE -> FATAL_ON_ORACLE.contains(error.getErrorCode()) || error instanceof SQLTransientException;
      default -> error instanceof SQLTransientException;
    };
  }

  private static String words(SQLException error) {
    String text = error.getMessage() == null ? error.toString() : error.getMessage().strip();
    Throwable root = error;
    for (int i = 0; i < 8 && root.getCause() != null; i++) root = root.getCause();
    boolean addsCause = root.getMessage() != null && !text.contains(root.getMessage());
    // Hive sends its server's stack, and H2 repeats the statement.
    text = text.replaceFirst("(?s)(\\n\\s+at .*|; SQL statement:.*)", "");
    if (addsCause) text += " (" + root.getMessage().strip().lines().findFirst().orElse("") + ")";
    return text.length() > MOST_CHARACTERS ? text.substring(0, MOST_CHARACTERS) + "..." : text;
  }
}
