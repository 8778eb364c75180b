package samovar.bridge;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The passwords of a connection. Drivers like to repeat their address and settings in a message. */
public final class Secrets {
  private static final String NAME = "(?i)[\\w.]*(?:password|passwd|pwd|secret|token|passcode|key)[\\w.]*";
  private static final Pattern IN_ADDRESS =
      Pattern.compile(NAME + "=(\\{.*?\\}|[^;&,)]+)|//[^/@:]*:([^/]*)@|^jdbc:oracle:\\w+:[^/@]+/(.*)@");

  private final List<String> texts = new ArrayList<>();

  public Secrets(String address, Map<?, ?> settings) {
    for (Matcher found = IN_ADDRESS.matcher(address); found.find(); ) {
      for (int group = 1; group <= found.groupCount(); group++) texts.add(found.group(group));
    }
    settings.forEach((name, value) -> texts.add(name.toString().matches(NAME) ? value.toString() : null));
    texts.removeIf(text -> text == null || text.isEmpty() || text.equals("true") || text.equals("false"));
    texts.sort(Comparator.comparing(String::length).reversed());
  }

  /** With the same cause, which is never shown. */
  public Failure hiddenIn(Failure failure, Failure.Kind kind) {
    String message = failure.getMessage();
    for (String text : texts) message = message.replace(text, "***");
    return new Failure(kind, message, failure.getCause());
  }
}
