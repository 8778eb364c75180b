package samovar.jms;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.Map;

/** The interfaces of JMS. The provider's jars bring them, as javax.jms or jakarta.jms, so they go by name. */
final class Api {
  private final String prefix;
  private final ClassLoader loader = Thread.currentThread().getContextClassLoader();
  private final Map<String, Class<?>> types = new HashMap<>();
  private final Map<String, Method> methods = new HashMap<>();

  private Api(String prefix) {
    this.prefix = prefix;
  }

  /** The one that a connection factory implements, or null. */
  static Api of(Object factory) {
    for (String prefix : new String[] {"javax.jms.", "jakarta.jms."}) {
      Api api = new Api(prefix);
      if (api.is(factory, "ConnectionFactory")) return api;
    }
    return null;
  }

  boolean is(Object object, String type) {
    try {
      return type(type).isInstance(object);
    } catch (ClassNotFoundException other) {
      return false;
    }
  }

  /** `member` is "Interface.method". No two that are used have as many parameters. */
  Object call(Object target, String member, Object... arguments) throws Exception {
    String key = member + arguments.length;
    Method method = methods.get(key);
    if (method == null) methods.put(key, method = find(member, arguments));
    try {
      return method.invoke(target, arguments);
    } catch (InvocationTargetException wrapper) {
      if (wrapper.getCause() instanceof Error error) throw error;
      throw (Exception) wrapper.getCause();
    }
  }

  private Method find(String member, Object[] arguments) throws ReflectiveOperationException {
    String[] names = member.split("\\.");
    for (Method method : type(names[0]).getMethods()) {
      if (method.getName().equals(names[1]) && method.getParameterCount() == arguments.length) return method;
    }
    throw new NoSuchMethodException(prefix + member);
  }

  private Class<?> type(String name) throws ClassNotFoundException {
    Class<?> type = types.get(name);
    if (type == null) types.put(name, type = Class.forName(prefix + name, false, loader));
    return type;
  }
}
