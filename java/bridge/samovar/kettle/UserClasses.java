package samovar.kettle;

import java.io.IOException;
import java.io.StringReader;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.codehaus.janino.ClassBodyEvaluator;
import org.pentaho.di.core.row.RowMeta;
import org.pentaho.di.core.row.RowMetaInterface;
import org.pentaho.di.core.row.ValueMetaInterface;
import org.pentaho.di.trans.steps.userdefinedjavaclass.TransformClassBase;
import org.pentaho.di.trans.steps.userdefinedjavaclass.UserDefinedJavaClass;
import org.pentaho.di.trans.steps.userdefinedjavaclass.UserDefinedJavaClassData;
import org.pentaho.di.trans.steps.userdefinedjavaclass.UserDefinedJavaClassMeta;
import samovar.bridge.Failure;
import samovar.bridge.Host;
import samovar.bridge.UserCode;

/** The compiled classes of a User Defined Java Class step. */
final class UserClasses {
  private static final int MOST_KEPT = 500;
  private static final String[] IMPORTS = {"org.pentaho.di.trans.steps.userdefinedjavaclass.*",
      "org.pentaho.di.trans.step.*",
      "org.pentaho.di.core.row.*", "org.pentaho.di.core.*", "org.pentaho.di.core.exception.*"};
  private static final String CONSTRUCTOR =
      "\npublic %s(UserDefinedJavaClass p, UserDefinedJavaClassMeta m, UserDefinedJavaClassData d)"
          + " throws KettleStepException { super(p, m, d); }";
  // As in Kettle, all that one root run starts shares a class, and so its static fields.
  private static final Map<List<Object>, UserClasses> COMPILED = new LinkedHashMap<>(MOST_KEPT, 1, true);

  private final List<String> names;
  private Class<?> processor;

  /** Each class sees those before it. The last `processors` extend TransformClassBase, and the very last is run. */
  static synchronized UserClasses compile(String rootRun, String[] names, String[] sources, int processors)
      throws IOException {
    ClassLoader loader = Thread.currentThread().getContextClassLoader();
    List<Object> key = List.of(rootRun, loader, List.of(names), List.of(sources), processors);
    if (!COMPILED.containsKey(key)) COMPILED.put(key, new UserClasses(loader, names, sources, processors));
    UserClasses classes = COMPILED.get(key);
    if (COMPILED.size() > MOST_KEPT) COMPILED.remove(COMPILED.keySet().iterator().next());
    return classes;
  }

  private UserClasses(ClassLoader loader, String[] names, String[] sources, int processors) throws IOException {
    this.names = List.of(names);
    for (int i = 0; i < names.length; i++) {
      String name = names[i], source = UserCode.withoutJava8Classes(sources[i]);
      boolean isProcessor = i >= names.length - processors;
      processor = Janino.compile(version -> {
        ClassBodyEvaluator compiler = new ClassBodyEvaluator();
        compiler.setTargetVersion(version);
        compiler.setParentClassLoader(processor == null ? loader : processor.getClassLoader());
        compiler.setClassName(name);
        compiler.setDefaultImports(IMPORTS);
        compiler.setDebuggingInformation(true, true, false);
        if (isProcessor) compiler.setExtendedClass(TransformClassBase.class);
        compiler.cook(name, new StringReader(isProcessor ? source + CONSTRUCTOR.formatted(name) : source));
        return compiler.getClazz();
      }, line -> UserCode.place(name, line));
    }
  }

  /** What the class's own getFields makes of the input's fields. Null if it has none. */
  Object[] outputFields(Object host, String step, boolean clears, Object input, Object[] infos, Object added) {
    for (Method method : processor.getDeclaredMethods()) {
      if (!method.getName().equals("getFields") || method.getParameterCount() != 7) continue;
      RowMeta row = Rows.fieldsOf(input);
      List<UserDefinedJavaClassMeta.FieldInfo> lines = new ArrayList<>();
      for (ValueMetaInterface field : Rows.fieldsOf(added).getValueMetaList()) {
        lines.add(new UserDefinedJavaClassMeta.FieldInfo(field.getName(), field.getType(), field.getLength(),
            field.getPrecision()));
      }
      RowMetaInterface[] info = Arrays.stream(infos).map(Rows::fieldsOf).toArray(RowMetaInterface[]::new);
      try {
        method.invoke(null, clears, row, step, info, null, new StepVariables(new Host(host)), lines);
      } catch (Throwable thrown) {
        throw failure(thrown);
      }
      return Rows.describe(row);
    }
    return null;
  }

  TransformClassBase make(UserDefinedJavaClass parent, UserDefinedJavaClassMeta meta, UserDefinedJavaClassData data)
      throws ReflectiveOperationException {
    return (TransformClassBase) processor.getConstructor(parent.getClass(), meta.getClass(),
        data.getClass()).newInstance(parent, meta, data);
  }

  Failure failure(Throwable thrown) {
    return UserCode.failure(thrown, frame -> frame.getFileName() != null && names.contains(frame.getFileName()));
  }
}
