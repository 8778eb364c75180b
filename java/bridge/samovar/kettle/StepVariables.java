package samovar.kettle;

import java.util.HashMap;
import java.util.Map;
import org.pentaho.di.core.variables.VariableSpace;
import samovar.bridge.Host;

/** A step's own copy of the variables. Only it changes them, so answers are kept. */
public class StepVariables implements VariableSpace {
  private static final int MOST_KEPT = 1000;

  protected final Host host;
  private final Map<String, String> values = new HashMap<>(), expansions = new HashMap<>();

  public StepVariables(Host host) {
    this.host = host;
  }

  @Override
  public String getVariable(String name) {
    return remembered(values, "variable", name);
  }

  @Override
  public String environmentSubstitute(String text) {
    return remembered(expansions, "expand", text);
  }

  @Override
  public synchronized void setVariable(String name, String value) {
    host.call("setVariable", name, value);
    values.clear();
    expansions.clear();
  }

  private synchronized String remembered(Map<String, String> answers, String function, String key) {
    String answer = answers.get(key);
    if (answer != null || key == null || answers.containsKey(key)) return answer;
    if (answers.size() == MOST_KEPT) answers.clear();
    answers.put(key, (String) host.call(function, key));
    return answers.get(key);
  }
}
