package samovar.clover;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.StringWriter;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;
import samovar.bridge.Failure;
import samovar.bridge.UserCode;

/** Compiles a transform in memory with the JDK's compiler, as Clover does, and is the loader of its classes. */
final class Compiler extends ClassLoader {
  private static final int MOST_KEPT = 100;
  private static final Pattern NOT_CODE = Pattern.compile("\"(?:[^\"\\\\\\n]|\\\\.)*+\"|//.*|/\\*(?s:.*?)\\*/");
  private static final Pattern PACKAGE = Pattern.compile("\\bpackage\\s+([\\w.]+)\\s*;");
  private static final Pattern CLASS =
      Pattern.compile("(?s)(?:.*?\\bpublic\\s+(?:final\\s+)?|.*?)\\bclass\\s+([\\p{L}\\w$]+)");
  private static final Pattern IMPORT = Pattern.compile("^\\s*import\\s+(?:static\\s+)?([\\w.]+\\w)");
  private static final Map<List<Object>, Compiler> COMPILED = new HashMap<>();

  private final Map<String, ByteArrayOutputStream> classes = new HashMap<>();
  private final String name;

  /** Each call loads the classes anew, so that nodes and runs share no static field. */
  static synchronized Class<?> compile(String source) throws IOException, URISyntaxException, ClassNotFoundException {
    URLClassLoader parent = (URLClassLoader) Thread.currentThread().getContextClassLoader();
    List<Object> key = List.of(parent, source);
    if (COMPILED.size() == MOST_KEPT) COMPILED.clear();
    if (!COMPILED.containsKey(key)) COMPILED.put(key, new Compiler(parent, source));
    Compiler fresh = new Compiler(COMPILED.get(key));
    return fresh.loadClass(fresh.name);
  }

  private Compiler(Compiler compiled) {
    super(compiled.getParent());
    classes.putAll(compiled.classes);
    name = compiled.name;
  }

  private Compiler(URLClassLoader parent, String source) throws IOException, URISyntaxException {
    super(parent);
    JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
    if (javac == null) {
      throw new Failure(Failure.Kind.ENVIRONMENT,
          "this Java has no compiler\n  Install the package default-jdk-headless.");
    }
    String code = NOT_CODE.matcher(source).replaceAll(" ");
    Matcher folder = PACKAGE.matcher(code), own = CLASS.matcher(code);
    if (!own.lookingAt()) throw new Failure(Failure.Kind.INVALID, "the source holds no class");
    name = (folder.find() ? folder.group(1) + "." : "") + own.group(1);

    // See Transform for why these would not compile.
    String text = UserCode.withoutJava8Classes(source).replaceAll("(?m)(?<=^|[\\s;{}])@Override\\b", "");
    JavaFileObject file = new SimpleJavaFileObject(new URI("graph", null, "/" + own.group(1) + ".java", null),
        JavaFileObject.Kind.SOURCE) {
      @Override public CharSequence getCharContent(boolean ignoresErrors) { return text; }
    };
    StringBuilder path = new StringBuilder(System.getProperty("java.class.path"));
    for (URL entry : parent.getURLs()) path.append(':').append(new File(entry.toURI()));
    DiagnosticCollector<JavaFileObject> problems = new DiagnosticCollector<>();
    try (JavaFileManager files = inMemory(javac)) {
      List<String> options = List.of("-classpath", path.toString(), "-proc:none", "-nowarn", "-g");
      javac.getTask(new StringWriter(), files, problems, options, null, List.of(file)).call();
    }
    for (Diagnostic<? extends JavaFileObject> problem : problems.getDiagnostics()) {
      if (problem.getKind() == Diagnostic.Kind.ERROR) throw failure(problem);
    }
  }

  private JavaFileManager inMemory(JavaCompiler javac) {
    return new ForwardingJavaFileManager<JavaFileManager>(javac.getStandardFileManager(null, null, null)) {
      @Override
      public JavaFileObject getJavaFileForOutput(Location where, String className, JavaFileObject.Kind kind,
          FileObject from) {
        return new SimpleJavaFileObject(URI.create("graph:/output.class"), kind) {
          @Override public OutputStream openOutputStream() {
            return classes.computeIfAbsent(className, key -> new ByteArrayOutputStream());
          }
        };
      }
    };
  }

  private Failure failure(Diagnostic<? extends JavaFileObject> problem) throws IOException {
    String text = problem.getMessage(Locale.ENGLISH);
    if (problem.getSource() == null || problem.getLineNumber() < 1) return new Failure(Failure.Kind.INVALID, text);
    String message = UserCode.place(new File(problem.getSource().getName()).getName().replace(".java", ""),
        problem.getLineNumber()) + text;
    List<String> lines = problem.getSource().getCharContent(true).toString().lines().toList();
    Matcher imported = IMPORT.matcher(lines.get(Math.min((int) problem.getLineNumber(), lines.size()) - 1));
    boolean isMissing = problem.getCode().contains("cant.resolve") || problem.getCode().contains("doesnt.exist");
    if (isMissing && imported.find()) return UserCode.lacking(message, imported.group(1), "org.jetel");
    return new Failure(Failure.Kind.INVALID, message);
  }

  @Override
  protected Class<?> loadClass(String className, boolean resolves) throws ClassNotFoundException {
    if (!classes.containsKey(className)) return super.loadClass(className, resolves);
    synchronized (getClassLoadingLock(className)) {
      Class<?> loaded = findLoadedClass(className);
      byte[] bytes = classes.get(className).toByteArray();
      return loaded != null ? loaded : defineClass(className, bytes, 0, bytes.length);
    }
  }
}
