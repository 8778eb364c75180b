package samovar;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.Map;

/** Runs jobs, transformations and graphs. Thread-safe: each run has its own parameters. */
public interface Samovar {
  /** Uses {@code samovar serve}. Documents are named relative to its folder. */
  static Samovar server(URI address, String token) {
    return new ServerRunner(address, token);
  }

  /** Starts the program on this machine for each run. Documents are named relative to {@code folder}. */
  static Samovar local(Path program, Path folder) {
    return new LocalRunner(program, folder);
  }

  /**
   * Waits for the run's end. Interrupting the thread stops the run.
   *
   * @throws IOException if the run was refused, or its outcome is not known. A run that fails is an outcome.
   */
  Outcome run(String document, Map<String, String> parameters) throws IOException, InterruptedException;
}
