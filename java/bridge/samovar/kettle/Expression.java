package samovar.kettle;

import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.util.Arrays;
import java.util.Locale;
import org.codehaus.janino.ExpressionEvaluator;
import samovar.bridge.Batch;
import samovar.bridge.Failure;
import samovar.bridge.Type;
import samovar.bridge.UserCode;

/** A Java expression over fields, for src/kettle/java/expression.cpp. */
final class Expression {
  private final ExpressionEvaluator code;
  private final Type result;

  Expression(String source, String[] names, Object[] types, int result) throws IOException {
    this.result = Type.of(result);
    Class<?>[] classes = new Class<?>[types.length];
    Arrays.setAll(classes, i -> Type.of(((Long) types[i]).intValue()).valueClass);
    code = Janino.compile(version -> {
      ExpressionEvaluator compiler = new ExpressionEvaluator();
      compiler.setTargetVersion(version);
      compiler.setParameters(names, classes);
      compiler.setExpressionType(Object.class);
      compiler.setThrownExceptions(new Class<?>[] {Exception.class});
      compiler.cook(UserCode.withoutJava8Classes(source));
      return compiler;
    }, line -> line > 0 ? "line " + line + ": " : "");
  }

  /** Gives two columns: the values, and the message of each row that failed. One at a time, as Kettle calls it. */
  synchronized Batch evaluate(Batch rows) {
    Batch out = new Batch(result, Type.STRING);
    Object[] arguments = new Object[rows.width()];
    for (int row = 0; row < rows.rows(); row++) {
      for (int i = 0; i < arguments.length; i++) arguments[i] = rows.column(i).get(row);
      Object value = null;
      String problem = null;
      try {
        value = fitted(code.evaluate(arguments));
      } catch (InvocationTargetException | Failure thrown) {
        Throwable cause = thrown instanceof Failure ? thrown : thrown.getCause();
        if (cause instanceof Error error) throw error;
        problem = Failure.of(cause).getMessage();
      }
      out.column(0).add(value);
      out.column(1).addString(problem);
      out.endRow();
    }
    return out;
  }

  private Object fitted(Object value) {
    if (value == null || result.valueClass.isInstance(value)) return value;
    if (value instanceof Integer whole && result == Type.INTEGER) return whole.longValue();
    throw new Failure(Failure.Kind.INVALID, "it gives a " + value.getClass().getSimpleName()
        + ", but the field's type is " + result.name().toLowerCase(Locale.ROOT));
  }
}
