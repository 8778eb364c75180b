package samovar;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** How a run ended. */
public final class Outcome {
  private final String status;
  private final List<String> errors = new ArrayList<>();

  /** From a run of the server's API, or from the program's report. */
  Outcome(JsonObject run) {
    String reported = run.get("status").getAsString();
    status = reported.equals("not started") ? "failed" : reported;
    if (run.has("errors")) {
      for (JsonElement item : run.getAsJsonArray("errors")) {
        JsonObject error = item.getAsJsonObject();
        String step = error.get("where").getAsString();
        errors.add((step.isEmpty() ? "" : "step \"" + step + "\": ") + error.get("message").getAsString());
      }
    } else if (!run.get("error").isJsonNull()) {
      errors.add(run.get("error").getAsString());
    }
  }

  public boolean isSuccess() {
    return status.equals("succeeded");
  }

  /** "succeeded", "failed", "stopped" or "interrupted". */
  public String getStatus() {
    return status;
  }

  public List<String> getErrors() {
    return Collections.unmodifiableList(errors);
  }

  @Override
  public String toString() {
    return errors.isEmpty() ? status : status + ": " + String.join("; ", errors);
  }
}
