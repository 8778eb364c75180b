package samovar.script;

import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import samovar.bridge.Failure;
import samovar.bridge.UserCode;

/** The public members of a class, as a script reaches them. */
final class Members {
  private static final int FOR_VARIABLE_ARITY = 100;
  private static final ClassValue<Members> ALL = new ClassValue<>() {
    @Override
    protected Members computeValue(Class<?> type) {
      return new Members(type);
    }
  };

  private final Class<?> type;
  private final List<Executable> constructors;
  private final Map<String, List<Executable>> methods = new HashMap<>();

  private Members(Class<?> type) {
    this.type = type;
    constructors = List.of(type.getConstructors());
    collect(type);
    collect(Object.class);
  }

  static Members of(Class<?> type) {
    return ALL.get(type);
  }

  /** Null if there is none. */
  static Class<?> find(String name) {
    try {
      return Class.forName(UserCode.withoutJava8Classes(name), false, Thread.currentThread().getContextClassLoader());
    } catch (ClassNotFoundException missing) {
      return null;
    }
  }

  /** Words with a letter in front: m for a method, f for a field, g for a getter without parameters, c for a class. */
  String names(boolean wantsStatic) {
    List<String> words = new ArrayList<>();
    methods.forEach((name, all) -> {
      for (Executable method : all) {
        if (wantsStatic && !Modifier.isStatic(method.getModifiers())) continue;
        words.add("m" + name);
        if (method.getParameterCount() == 0 && name.matches("(get|is)\\p{Lu}.*")) words.add("g" + name);
      }
    });
    for (java.lang.reflect.Field field : type.getFields()) {
      if (!wantsStatic || Modifier.isStatic(field.getModifiers())) words.add("f" + field.getName());
    }
    for (Class<?> inner : wantsStatic ? type.getClasses() : new Class<?>[0]) words.add("c" + inner.getName());
    return String.join(" ", words);
  }

  Object make(List<Object> arguments) throws ReflectiveOperationException {
    if (type.isInterface()) {
      throw new Failure(Failure.Kind.UNSUPPORTED, "implementing " + type.getName() + " in a script is not supported");
    }
    Executable chosen = choose(constructors, "a constructor", arguments);
    return ((Constructor<?>) chosen).newInstance(converted(chosen, arguments));
  }

  Object call(Object target, String name, List<Object> arguments) throws ReflectiveOperationException {
    List<Executable> all = methods.getOrDefault(name, List.of());
    if (target == null) all = all.stream().filter(method -> Modifier.isStatic(method.getModifiers())).toList();
    Method chosen = (Method) choose(all, "a method " + name, arguments);
    return Plain.ifPrimitive(chosen.getReturnType(), chosen.invoke(target, converted(chosen, arguments)));
  }

  // A method of a hidden class is called through the public type that declares it too.
  private void collect(Class<?> owner) {
    for (Method method : owner.getMethods()) {
      if (!method.trySetAccessible()) continue;
      List<Executable> known = methods.computeIfAbsent(method.getName(), name -> new ArrayList<>());
      if (known.stream().noneMatch(other -> Arrays.equals(other.getParameterTypes(), method.getParameterTypes()))) {
        known.add(method);
      }
    }
    for (Class<?> face : owner.getInterfaces()) collect(face);
    if (owner.getSuperclass() != null) collect(owner.getSuperclass());
  }

  private Executable choose(List<Executable> candidates, String what, List<Object> arguments) {
    Executable best = null;
    int least = Arguments.UNFIT;
    for (Executable candidate : candidates) {
      int cost = Math.min(fixedCost(candidate, arguments), spreadCost(candidate, arguments));
      if (cost < least || (cost == least && best != null && isNarrower(candidate, best))) {
        best = candidate;
        least = cost;
      }
    }
    if (best != null) return best;
    List<String> given = arguments.stream().map(value -> value == null ? "null"
        : Arguments.boxed(value).getClass().getSimpleName()).toList();
    throw new Failure(Failure.Kind.INVALID, type.getName() + " lacks " + what + " that takes ("
        + String.join(", ", given) + ")");
  }

  private static boolean isNarrower(Executable left, Executable right) {
    Class<?>[] own = left.getParameterTypes(), other = right.getParameterTypes();
    for (int i = 0; i < Math.min(own.length, other.length); i++) {
      if (!other[i].isAssignableFrom(own[i])) return own[i] == String.class;
    }
    return true;
  }

  private static int fixedCost(Executable candidate, List<Object> arguments) {
    if (candidate.getParameterCount() != arguments.size()) return Arguments.UNFIT;
    Class<?>[] parameters = candidate.getParameterTypes();
    int sum = 0;
    for (int i = 0; i < parameters.length; i++) sum += Arguments.cost(arguments.get(i), parameters[i]);
    return sum;
  }

  private static int spreadCost(Executable candidate, List<Object> arguments) {
    if (!candidate.isVarArgs() || arguments.size() < candidate.getParameterCount() - 1) return Arguments.UNFIT;
    return FOR_VARIABLE_ARITY + fixedCost(candidate, gathered(candidate, arguments));
  }

  private static List<Object> gathered(Executable candidate, List<Object> arguments) {
    int fixed = candidate.getParameterCount() - 1;
    List<Object> all = new ArrayList<>(arguments.subList(0, fixed));
    all.add(new Plain(arguments.subList(fixed, arguments.size())));
    return all;
  }

  private static Object[] converted(Executable chosen, List<Object> given) {
    List<Object> arguments = chosen.isVarArgs() && fixedCost(chosen, given) >= Arguments.UNFIT ? gathered(chosen, given)
        : given;
    Class<?>[] parameters = chosen.getParameterTypes();
    Object[] values = new Object[parameters.length];
    for (int i = 0; i < values.length; i++) values[i] = Arguments.convert(arguments.get(i), parameters[i]);
    return values;
  }
}
