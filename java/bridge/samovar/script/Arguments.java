package samovar.script;

import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;

/** How well a script's value fits a parameter, and what it becomes there. The preferences are Rhino's. */
final class Arguments {
  static final int UNFIT = 1 << 16;

  private static final List<Class<?>> NUMBERS = List.of(Double.class, Float.class, Long.class, Integer.class,
      Short.class, Character.class, Byte.class);
  private static final int AS_TEXT = 20;
  private static final ClassValue<Class<?>> WRAPPERS = new ClassValue<>() {
    @Override
    protected Class<?> computeValue(Class<?> type) {
      return MethodType.methodType(type).wrap().returnType();
    }
  };

  private Arguments() {}

  static boolean isWhole(Object value) {
    return value instanceof Long || value instanceof Integer || value instanceof Short || value instanceof Byte;
  }

  static Object boxed(Object value) {
    if (!(value instanceof Plain plain)) return value;
    return plain.value() instanceof List<?> items ? new ArrayList<>(items.stream().map(Arguments::boxed).toList())
        : plain.value();
  }

  /** Less is better. */
  static int cost(Object given, Class<?> parameter) {
    if (given == null) return parameter.isPrimitive() ? UNFIT : 1;
    Class<?> wanted = WRAPPERS.get(parameter);
    Object value = given instanceof Plain plain ? plain.value() : given;
    boolean isPlain = value != given;
    if (isPlain && value instanceof List<?> items) {
      if (!wanted.isArray()) return wanted.isAssignableFrom(ArrayList.class) ? 3 : UNFIT;
      return items.stream().allMatch(item -> cost(item, wanted.getComponentType()) < UNFIT) ? 2 : UNFIT;
    }
    int rank = NUMBERS.indexOf(wanted);
    if (isPlain && value instanceof Number) {
      if (rank >= 0 && (parameter.isPrimitive() || rank == 0)) {
        return value instanceof Long && wanted == Long.class ? 0 : 1 + rank;
      }
      return wanted == String.class ? 9 : wanted.isInstance(value) ? 10 : rank >= 0 ? 11 + rank : UNFIT;
    }
    if (wanted == value.getClass()) return parameter.isPrimitive() && !(value instanceof Boolean) ? 1 : 0;
    if (wanted.isInstance(value)) return wanted == Object.class ? 3 : 2;
    if (value instanceof Number && rank >= 0) return 4 + rank;
    if (value instanceof String text && rank >= 0) {
      return wanted == Character.class ? (text.length() == 1 ? 4 : UNFIT) : 5 + rank;
    }
    return wanted == String.class ? AS_TEXT : UNFIT;
  }

  static Object convert(Object given, Class<?> parameter) {
    Class<?> wanted = WRAPPERS.get(parameter);
    if (given instanceof Plain plain && plain.value() instanceof List<?> items && wanted.isArray()) {
      Object array = Array.newInstance(wanted.getComponentType(), items.size());
      for (int i = 0; i < items.size(); i++) Array.set(array, i, convert(items.get(i), wanted.getComponentType()));
      return array;
    }
    Object value = boxed(given);
    if (value == null || wanted.isInstance(value)) return value;
    if (wanted == String.class) {
      return given != value && value instanceof Double number && Double.isFinite(number)
          ? BigDecimal.valueOf(number).stripTrailingZeros().toPlainString() : value.toString();
    }
    if (value instanceof String text) {
      return wanted == Character.class ? (Object) text.charAt(0) : narrowed(new BigDecimal(text.strip()), wanted);
    }
    return narrowed((Number) value, wanted);
  }

  /** Cuts a fraction, and fails for a number that is out of range. */
  private static Object narrowed(Number number, Class<?> wanted) {
    if (wanted == Double.class) return number.doubleValue();
    if (wanted == Float.class) return number.floatValue();
    BigInteger whole = new BigDecimal(number.toString()).toBigInteger();
    if (wanted == Long.class) return whole.longValueExact();
    if (wanted == Integer.class) return whole.intValueExact();
    if (wanted == Short.class) return whole.shortValueExact();
    return wanted == Byte.class ? (Object) whole.byteValueExact() : (Object) (char) whole.intValueExact();
  }
}
