package samovar.bridge;

/** An error that reaches the user in these very words. */
public final class Failure extends RuntimeException {
  private static final long serialVersionUID = 1;
  private static final int MOST_CAUSES = 8;

  /** In the order of ErrorKind in src/base/error.hpp. */
  public enum Kind {
    INVALID,
    UNSUPPORTED,
    ENVIRONMENT
  }

  private final Kind kind;

  public Failure(Kind kind, String message) {
    this(kind, message, null);
  }

  public Failure(Kind kind, String message, Throwable cause) {
    super(message, cause);
    this.kind = kind;
  }

  /** Words any exception: its class and message, and what its causes add. */
  public static Failure of(Throwable thrown) {
    if (thrown instanceof Failure failure) return failure;
    StringBuilder text = new StringBuilder(thrown.toString().strip());
    Throwable cause = thrown.getCause();
    for (int i = 0; cause != null && i < MOST_CAUSES; i++, cause = cause.getCause()) {
      String words = cause.getMessage() == null ? cause.toString() : cause.getMessage().strip();
      if (text.indexOf(words) < 0) text.append("\n  Caused by ").append(cause.toString().strip());
    }
    if (thrown instanceof OutOfMemoryError) text.append("\n  Give Java more with -Xmx in SAMOVAR_JAVA_OPTIONS.");
    boolean isEnvironment =
        thrown instanceof OutOfMemoryError || thrown instanceof UnsupportedClassVersionError || lacksClass(thrown);
    return new Failure(isEnvironment ? Kind.ENVIRONMENT : Kind.INVALID, text.toString(), thrown);
  }

  public Kind kind() {
    return kind;
  }

  /** Whether a missing jar is the cause. The message is then followed by where jars go. */
  boolean lacksClass() {
    return lacksClass(this);
  }

  private static boolean lacksClass(Throwable thrown) {
    for (int i = 0; thrown != null && i < MOST_CAUSES; i++, thrown = thrown.getCause()) {
      if (thrown instanceof ClassNotFoundException) return true;
    }
    return false;
  }
}
