package samovar.kettle;

import java.io.IOException;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.codehaus.commons.compiler.CompileException;
import samovar.bridge.Failure;
import samovar.bridge.UserCode;

/** What the two users of Janino share. */
final class Janino {
  private static final Pattern MISSING =
      Pattern.compile("class [\"']([\\w.$]+)[\"'](?: could not be found| not found)"
          + "|[Ii]mported class [\"']([\\w.$]+)"
          + "|(?:Unknown variable or type|Cannot load class) [\"'](\\w+\\.[\\w.$]+)");

  private Janino() {}

  interface Compilation<T> {
    T run(int targetVersion) throws CompileException, IOException;
  }

  /**
   * Makes classes for Java 6 where it can, since those need none of the stack maps that Janino may get wrong. `place`
   * words a line number.
   */
  static <T> T compile(Compilation<T> compilation, IntFunction<String> place) throws IOException {
    for (int version = 6; ; version = 8) {
      try {
        return compilation.run(version);
      } catch (CompileException problem) {
        if (version == 8 || !problem.getMessage().contains("target version 8")) throw failure(problem, place);
      }
    }
  }

  private static Failure failure(CompileException problem, IntFunction<String> place) {
    String text = problem.getMessage();
    if (problem.getLocation() != null) text = text.substring(text.indexOf(": ", text.indexOf("Column ")) + 2);
    String message = place.apply(problem.getLocation() == null ? 0 : problem.getLocation().getLineNumber()) + text;
    Matcher missing = MISSING.matcher(text);
    for (int group = missing.find() ? missing.groupCount() : 0; group > 0; group--) {
      if (missing.group(group) != null) return UserCode.lacking(message, missing.group(group), "org.pentaho");
    }
    if (!text.startsWith("A method named")) return new Failure(Failure.Kind.INVALID, message);
    return new Failure(Failure.Kind.UNSUPPORTED, message + "\n  Only some of Kettle's own methods exist here.");
  }
}
