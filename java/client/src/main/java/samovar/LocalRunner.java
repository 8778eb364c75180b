package samovar;

import com.google.gson.JsonParser;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

final class LocalRunner implements Samovar {
  private final Path program;
  private final Path folder;

  LocalRunner(Path program, Path folder) {
    this.program = program;
    this.folder = folder.toAbsolutePath();
  }

  @Override
  public Outcome run(String document, Map<String, String> parameters) throws IOException, InterruptedException {
    Path report = Files.createTempFile("samovar", ".json");
    try {
      List<String> command = new ArrayList<>(Arrays.asList(program.toString(), "run", "--report", report.toString()));
      parameters.forEach((name, value) -> command.add("--param=" + name + "=" + value));
      command.add(folder.resolve(document).toString());
      Process process = new ProcessBuilder(command).directory(folder.toFile()).inheritIO().start();
      try {
        process.waitFor();
      } finally {
        process.destroy();
      }
      String text = new String(Files.readAllBytes(report), StandardCharsets.UTF_8);
      if (text.isEmpty()) {
        throw new IOException(program + " ended with status " + process.exitValue() + " and no report");
      }
      return new Outcome(JsonParser.parseString(text).getAsJsonObject());
    } finally {
      Files.deleteIfExists(report);
    }
  }
}
