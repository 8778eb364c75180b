package samovar.clover;

import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import org.jetel.component.Transform;
import samovar.bridge.Failure;
import samovar.bridge.UserCode;

/** An instance of the user's class, whose methods are found by name. */
final class UserObject {
  private static final Pattern NOT_USERS =
      Pattern.compile("(?:java|javax|jdk|sun|samovar|org\\.jetel|org\\.apache)\\..*");

  final Object instance;

  UserObject(Class<?> type) throws ReflectiveOperationException {
    Constructor<?> constructor = type.getDeclaredConstructor();
    constructor.setAccessible(true);
    instance = constructor.newInstance();
  }

  static Class<?> load(String name) {
    try {
      return Class.forName(name, false, Thread.currentThread().getContextClassLoader());
    } catch (ClassNotFoundException missing) {
      throw UserCode.lacking("no jar holds the class " + name, name, "org.jetel");
    }
  }

  static Failure failure(Throwable thrown) {
    return UserCode.failure(thrown, frame -> !NOT_USERS.matcher(frame.getClassName()).matches());
  }

  /** The first of the names that it has with these parameters. */
  Function function(List<String> names, Class<?>... parameters) {
    for (String name : names) {
      List<Class<?>> withError = new ArrayList<>(List.of(parameters));
      withError.add(0, Exception.class);
      Method method = find(name, parameters);
      if (method != null) return new Function(method, find(name + "OnError", withError.toArray(new Class<?>[0])));
    }
    throw new Failure(Failure.Kind.INVALID, "the class " + instance.getClass().getName() + " has no method "
        + names.get(0) + " with the parameters that this component gives");
  }

  /** Calls a method that it need not have, and gives null then. */
  Object tell(String name, Object... arguments) throws ReflectiveOperationException {
    Method method = find(name, arguments.length);
    return method == null ? null : method.invoke(instance, arguments);
  }

  Method find(String name, int parameters) {
    for (Method method : instance.getClass().getMethods()) {
      if (method.getName().equals(name) && method.getParameterCount() == parameters && method.trySetAccessible()) {
        return method;
      }
    }
    return null;
  }

  private Method find(String name, Class<?>[] parameters) {
    try {
      Method method = instance.getClass().getMethod(name, parameters);
      method.setAccessible(true);
      return method;
    } catch (NoSuchMethodException missing) {
      return null;
    }
  }

  /** A method, and the one that takes over when it fails. */
  final class Function {
    private final Method method, onError;

    Function(Method method, Method onError) {
      this.method = method;
      this.onError = onError;
    }

    Object call(Object... arguments) throws ReflectiveOperationException {
      try {
        return method.invoke(instance, arguments);
      } catch (InvocationTargetException thrown) {
        boolean isOurGap = thrown.getCause() instanceof Failure failure && failure.kind() != Failure.Kind.INVALID;
        if (onError == null || isOurGap || !(thrown.getCause() instanceof Exception)) throw thrown;
        List<Object> withError = new ArrayList<>(Arrays.asList(arguments));
        withError.add(0, thrown.getCause());
        return onError.invoke(instance, withError.toArray());
      }
    }

    /** Its result as Clover 4 gives one: `usual` for true, and SKIP for false. */
    int code(int usual, Object... arguments) throws ReflectiveOperationException {
      Object result = call(arguments);
      return result instanceof Integer code ? code : Boolean.FALSE.equals(result) ? Transform.SKIP : usual;
    }
  }
}
