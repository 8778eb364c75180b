package samovar.clover;

import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jetel.metadata.DataFieldMetadata;
import org.jetel.metadata.DataRecordMetadata;
import samovar.bridge.Failure;

/**
 * The form of 2007, {@code ${out.0.total} = ${in.0.price} * 2;} among other statements, as a class on the same lines.
 */
final class Assignments {
  private static final Pattern ASSIGNMENT =
      Pattern.compile("\\$\\{out\\.(\\d+)\\.([^}]+)}\\s*=(?!=)((?:\"(?:[^\"\\\\]|\\\\.)*+\"|'[^']+'|[^;\"'])*+);");
  private static final Pattern REFERENCE = Pattern.compile("\\$\\{(in|out|par|seq)\\.(?:(\\d+)\\.)?([^}]+)}");

  private Assignments() {}

  static String asClass(String source, Object[] inputs, Object[] outputs) {
    Map<String, DataRecordMetadata[]> ports = Map.of("in", Records.metadataOf(inputs), "out",
        Records.metadataOf(outputs));
    String assigned = ASSIGNMENT.matcher(source).replaceAll(found -> Matcher.quoteReplacement(
        "SetVal.setValue(out$[" + found.group(1) + "], \"" + found.group(2) + "\", " + found.group(3) + ");"));
    String body = REFERENCE.matcher(assigned).replaceAll(found -> Matcher.quoteReplacement(switch (found.group(1)) {
      case "par" -> "graph.getGraphProperties().getProperty(\"" + found.group(3) + "\")";
      case "seq" -> "getSequence(\"" + found.group(3) + "\").nextValueInt()";
      default -> read(found.group(1), ports.get(found.group(1)), found.group(2), found.group(3));
    }));
    return "import java.util.*; import org.jetel.data.*;"
        + " public class Transform extends org.jetel.component.DataRecordTransform {"
        + " public boolean transform(DataRecord[] in$, DataRecord[] out$) throws Exception { if (true) {" + body
            + "\n} return true; } }";
  }

  private static String read(String side, DataRecordMetadata[] records, String port, String name) {
    int number = port == null ? records.length : Integer.parseInt(port);
    DataFieldMetadata field = number < records.length && records[number] != null ? records[number].getField(name)
        : null;
    if (field == null) {
      throw new Failure(Failure.Kind.INVALID, "${" + side + "." + port + "." + name + "} names no field");
    }
    String getter = switch (field.getDataType()) {
      case STRING -> "getString";
      case INTEGER -> "getInt";
      case LONG -> "getLong";
      case NUMBER, DECIMAL -> "getDouble";
      case DATE -> "getDate";
      default -> "getValue";
    };
    return "GetVal." + getter + "(" + side + "$[" + number + "], " + field.getNumber() + ")";
  }
}
