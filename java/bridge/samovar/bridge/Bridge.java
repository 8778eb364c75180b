package samovar.bridge;

import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** What src/connect/java/jvm.cpp calls. All references are Objects, which keeps JNI's signatures short. */
final class Bridge {
  private static final Map<List<String>, ClassLoader> LOADERS = new HashMap<>();
  private static final ClassValue<Map<String, Executable>> MEMBERS =
      new ClassValue<>() {
        @Override
        protected Map<String, Executable> computeValue(Class<?> type) {
          return new ConcurrentHashMap<>();
        }
      };

  static {
    // The originals ran on Java 8, whose names of months and patterns of numbers these versions still have.
    if (Runtime.version().feature() < 21) System.getProperties().putIfAbsent("java.locale.providers", "COMPAT,CLDR");
  }

  private Bridge() {}

  static native Object callBack(long number, Object[] arguments);

  static native boolean isSet(long flag);

  static synchronized Object loader(Object paths) throws MalformedURLException {
    List<String> key = List.of((String[]) paths);
    if (!LOADERS.containsKey(key)) {
      URL[] urls = new URL[key.size()];
      for (int i = 0; i < urls.length; i++) urls[i] = Path.of(key.get(i)).toUri().toURL();
      LOADERS.put(key, new URLClassLoader(urls, Bridge.class.getClassLoader()));
    }
    return LOADERS.get(key);
  }

  static Object call(Object loader, Object target, Object member, Object[] arguments, long stopFlag) throws Throwable {
    Thread thread = Thread.currentThread();
    ClassLoader outer = thread.getContextClassLoader();
    if (loader != null) thread.setContextClassLoader((ClassLoader) loader);
    Watch watch = stopFlag == 0 ? null : new Watch(stopFlag, target);
    try {
      String text = (String) member;
      int mark = text.indexOf('#');
      Class<?> type = mark < 0 ? target.getClass() : Class.forName(text.substring(0, mark), true, (ClassLoader) loader);
      String name = text.substring(mark + 1);
      Executable found =
          MEMBERS.get(type).computeIfAbsent(name + "/" + arguments.length, key -> find(type, name, arguments.length));
      Class<?>[] parameters = found.getParameterTypes();
      for (int i = 0; i < arguments.length; i++) {
        if (parameters[i] == int.class) arguments[i] = Math.toIntExact((Long) arguments[i]);
      }
      return found instanceof Method method
          ? method.invoke(target, arguments)
          : ((Constructor<?>) found).newInstance(arguments);
    } catch (InvocationTargetException wrapper) {
      throw wrapper.getCause();
    } finally {
      if (watch != null) watch.end();
      thread.setContextClassLoader(outer);
    }
  }

  private static Executable find(Class<?> type, String name, int count) {
    List<Executable> candidates = new ArrayList<>();
    if (name.equals("new")) candidates.addAll(List.of(type.getDeclaredConstructors()));
    for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
      for (Method method : owner.getDeclaredMethods()) {
        if (method.getName().equals(name)) candidates.add(method);
      }
    }
    for (Executable candidate : candidates) {
      if (candidate.getParameterCount() == count && candidate.trySetAccessible()) return candidate;
    }
    throw new IllegalArgumentException(type.getName() + " has no " + name + " with " + count + " parameters");
  }

  static Object describe(Object thrown, Object jarAdvice) {
    Failure failure = Failure.of((Throwable) thrown);
    String advice = failure.lacksClass() ? "\n  " + jarAdvice : "";
    return new Object[] {failure.kind().ordinal(), failure.getMessage() + advice};
  }

  static Object callback(long number) {
    return (Callback) arguments -> callBack(number, arguments);
  }

  static void abort() {
    throw new Abort();
  }

  static Object box(boolean value) {
    return value;
  }

  static Object box(long value) {
    return value;
  }

  static Object box(double value) {
    return value;
  }

  static long toLong(Object value) {
    return value instanceof Boolean flag ? (flag ? 1 : 0) : ((Number) value).longValue();
  }

  static double toDouble(Object value) {
    return ((Number) value).doubleValue();
  }

  static Object toText(Object value) {
    return String.valueOf(value.toString()).getBytes(StandardCharsets.UTF_8);
  }

  static Object pack(Object batch) {
    return ((Batch) batch).pack();
  }

  static Object unpack(Object block) {
    return new Batch((ByteBuffer) block);
  }
}
