package samovar;

import com.google.gson.Gson;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.Reader;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.UUID;

final class ServerRunner implements Samovar {
  private static final Gson GSON = new Gson();
  private static final int TIMEOUT_MILLIS = 30_000;
  private static final long LONGEST_PAUSE_MILLIS = 1_000;

  private final URI api;
  private final String token;

  ServerRunner(URI address, String token) {
    this.api = URI.create(address.toString().replaceAll("/*$", "") + "/api/v1/");
    this.token = token;
  }

  @Override
  public Outcome run(String document, Map<String, String> parameters) throws IOException, InterruptedException {
    JsonObject order = new JsonObject();
    order.addProperty("document", document);
    order.add("parameters", GSON.toJsonTree(parameters));
    // HttpURLConnection repeats a request whose connection breaks.
    order.addProperty("idempotency_key", UUID.randomUUID().toString());
    JsonObject run = call("runs", order);
    String path = "runs/" + run.get("id").getAsLong();
    try {
      for (long pause = 10; run.get("ended").isJsonNull(); pause = Math.min(2 * pause, LONGEST_PAUSE_MILLIS)) {
        Thread.sleep(pause);
        run = call(path, null);
      }
    } catch (InterruptedException interruption) {
      call(path + "/stop", new JsonObject());
      throw interruption;
    }
    return new Outcome(run);
  }

  /** With a body it is a POST. */
  private JsonObject call(String path, JsonObject body) throws IOException {
    HttpURLConnection connection = (HttpURLConnection) api.resolve(path).toURL().openConnection();
    connection.setConnectTimeout(TIMEOUT_MILLIS);
    connection.setReadTimeout(TIMEOUT_MILLIS);
    connection.setInstanceFollowRedirects(false);
    connection.setRequestProperty("Authorization", "Bearer " + token);
    if (body != null) {
      connection.setDoOutput(true);
      connection.setRequestProperty("Content-Type", "application/json");
      try (OutputStream out = connection.getOutputStream()) {
        out.write(GSON.toJson(body).getBytes(StandardCharsets.UTF_8));
      }
    }
    int status = connection.getResponseCode();
    boolean isGood = status / 100 == 2;
    JsonObject reply = read(isGood ? connection.getInputStream() : connection.getErrorStream());
    if (isGood && reply != null) {
      return reply;
    }
    String cause = reply != null && reply.has("error") ? ": " + reply.get("error").getAsString() : "";
    throw new IOException(api + " answered " + status + cause);
  }

  /** Null for what is no JSON, such as the page of a proxy. */
  private static JsonObject read(InputStream stream) throws IOException {
    if (stream == null) {
      return null;
    }
    try (Reader reader = new InputStreamReader(stream, StandardCharsets.UTF_8)) {
      return GSON.fromJson(reader, JsonObject.class);
    } catch (JsonParseException notJson) {
      return null;
    }
  }
}
