package samovar.script;

import java.lang.reflect.Array;
import java.lang.reflect.InvocationTargetException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.sql.Timestamp;
import java.util.Arrays;
import java.util.Date;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import samovar.bridge.Failure;

/**
 * The Java objects of one JavaScript context. src/kettle/javascript/java/jvm.js is the other half, and describes the
 * texts that they exchange.
 */
final class Session {
  private final Map<Integer, Object> objects = new HashMap<>();
  private final Map<Object, Integer> handles = new IdentityHashMap<>();
  private int lastHandle;

  /** The request is an operation, a target, a name and arguments. The reply is a result, and the bytes that changed. */
  String request(String text) {
    List<Object> parts = new Decoder(text, objects::get).all();
    List<Object> arguments = parts.subList(3, parts.size());
    List<byte[]> before = arguments.stream().map(given -> given instanceof byte[] bytes ? bytes.clone()
        : null).toList();
    StringBuilder reply = new StringBuilder();
    try {
      encode(reply, perform(parts.get(0).toString(), parts.get(1), parts.get(2).toString(), arguments));
    } catch (ReflectiveOperationException | RuntimeException | LinkageError thrown) {
      Throwable cause = thrown instanceof InvocationTargetException ? thrown.getCause() : thrown;
      Failure failure = Failure.of(cause);
      if (failure.kind() != Failure.Kind.INVALID) throw failure;
      put(reply, 'E', failure.getMessage());
      encode(reply, cause);
      return reply.toString();
    }
    for (int i = 0; i < arguments.size(); i++) {
      if (before.get(i) == null || Arrays.equals(before.get(i), (byte[]) arguments.get(i))) continue;
      encode(reply, new Plain(i));
      encode(reply, arguments.get(i));
    }
    return reply.toString();
  }

  /** `target` is a class for the operations on static members. */
  private Object perform(String operation, Object target, String name, List<Object> arguments)
      throws ReflectiveOperationException {
    return switch (operation) {
      case "class" -> Members.find(name);
      case "describe" -> new Plain(Members.of(Arguments.boxed(target).getClass()).names(false));
      case "describeStatic" -> new Plain(Members.of((Class<?>) target).names(true));
      case "new" -> Members.of((Class<?>) target).make(arguments);
      case "call" -> Members.of(Arguments.boxed(target).getClass()).call(Arguments.boxed(target), name, arguments);
      case "callStatic" -> Members.of((Class<?>) target).call(null, name, arguments);
      case "field" -> access(target.getClass().getField(name), target, arguments);
      case "fieldStatic" -> access(((Class<?>) target).getField(name), null, arguments);
      case "item" -> item(target, name, arguments);
      case "isInstance" -> ((Class<?>) target).isInstance(Arguments.boxed(arguments.get(0)));
      case "simplify" -> simplified(target);
      default -> release(arguments);
    };
  }

  private static Object access(java.lang.reflect.Field field, Object owner, List<Object> value)
      throws IllegalAccessException {
    field.trySetAccessible();
    if (!value.isEmpty()) field.set(owner, Arguments.convert(value.get(0), field.getType()));
    return Plain.ifPrimitive(field.getType(), field.get(owner));
  }

  private static Object item(Object array, String name, List<Object> value) {
    if (name.equals("length")) return new Plain(Array.getLength(array));
    int index = Integer.parseInt(name);
    Class<?> type = array.getClass().getComponentType();
    if (!value.isEmpty()) Array.set(array, index, Arguments.convert(value.get(0), type));
    return Plain.ifPrimitive(type, Array.get(array, index));
  }

  private static Object simplified(Object value) {
    if (value instanceof Date date) return new Date(date.getTime());
    return value instanceof Number number && !(value instanceof BigInteger) ? new Plain(number)
        : new Plain(value.toString());
  }

  private Object release(List<Object> dead) {
    for (Object object : dead) objects.remove(handles.remove(object));
    return null;
  }

  private void encode(StringBuilder out, Object result) {
    boolean isPlain = result instanceof Plain;
    Object value = result instanceof Plain plain ? plain.value() : result;
    if (value == null) put(out, 'n', "");
    else if (value instanceof Boolean flag) put(out, 'b', flag ? "1" : "");
    else if (value instanceof String text) put(out, isPlain ? 's' : 'S', text);
    else if (value instanceof Character letter && isPlain) put(out, 'd', Integer.toString(letter));
    else if (value instanceof Integer && !isPlain) put(out, 'I', value.toString());
    else if (Arguments.isWhole(value)) put(out, isPlain ? 'l' : 'L', value.toString());
    else if (value instanceof Double || value instanceof Float || (isPlain && value instanceof Number)) {
      put(out, isPlain ? 'd' : 'D', Double.toString(((Number) value).doubleValue()));
    } else if (value instanceof BigDecimal) put(out, 'B', value.toString());
    else if (value instanceof byte[] bytes) put(out, 'y', new String(bytes, StandardCharsets.ISO_8859_1));
    else if (value.getClass() == Date.class) put(out, 't', Long.toString(((Date) value).getTime()));
    else if (value instanceof Timestamp time) put(out, 'T', time.getTime() + " " + time.getNanos() % 1_000_000);
    else put(out, value.getClass().isArray() ? 'a' : 'o', handleOf(value) + " " + value.getClass().getName());
  }

  private int handleOf(Object object) {
    return handles.computeIfAbsent(object, key -> {
      objects.put(++lastHandle, key);
      return lastHandle;
    });
  }

  private static void put(StringBuilder out, char tag, String text) {
    out.append(tag).append(text.length()).append(':').append(text);
  }
}
