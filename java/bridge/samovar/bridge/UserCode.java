package samovar.bridge;

import java.lang.reflect.InvocationTargetException;
import java.util.function.Predicate;

/** Words what the user's own code threw. */
public final class UserCode {
  private static final int MOST_CAUSES = 8;

  private UserCode() {}

  /**
   * {@code line 7 of the class Processor: java.lang.NullPointerException}, for the deepest frame that is the user's.
   */
  public static Failure failure(Throwable thrown, Predicate<StackTraceElement> isUsers) {
    if (thrown instanceof Abort abort) throw abort;
    if (thrown instanceof InvocationTargetException || thrown instanceof ExceptionInInitializerError) {
      return failure(thrown.getCause(), isUsers);
    }
    String place = "";
    Throwable cause = thrown;
    for (int i = 0; cause != null && i < MOST_CAUSES; i++, cause = cause.getCause()) {
      for (StackTraceElement frame : cause.getStackTrace()) {
        if (!isUsers.test(frame)) continue;
        place = place(frame.getClassName().replaceFirst("\\$.*", ""), frame.getLineNumber());
        break;
      }
    }
    Failure failure = Failure.of(thrown);
    return new Failure(failure.kind(), place + failure.getMessage(), thrown);
  }

  public static String place(String className, long line) {
    return (line > 0 ? "line " + line + " of the class " : "the class ") + className + ": ";
  }

  /** For a compiler's message about a class or package that it cannot find. `api` starts the original's packages. */
  public static Failure lacking(String message, String name, String api) {
    if (name.startsWith(api)) {
      return new Failure(Failure.Kind.UNSUPPORTED, message + "\n  " + name + " is not supported.");
    }
    return new Failure(Failure.Kind.ENVIRONMENT, message, new ClassNotFoundException(name));
  }

  /** Source for Java 8 may name classes that later versions lack. */
  public static String withoutJava8Classes(String source) {
    return source.replace("sun.misc.BASE64", "samovar.java8.BASE64");
  }
}
