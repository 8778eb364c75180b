package example;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.Map;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.core.env.Environment;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import samovar.Outcome;
import samovar.Samovar;

/** {@code GET /kettle/task?hospital=H41010200031} screens one hospital. */
@SpringBootApplication
@RestController
public class HospitalService {
  private final Samovar samovar;

  HospitalService(Environment settings) {
    String url = settings.getProperty("samovar.url");
    samovar =
        url != null
            ? Samovar.server(URI.create(url), settings.getRequiredProperty("samovar.token"))
            : Samovar.local(Path.of(settings.getProperty("samovar.program", "samovar")), Path.of("."));
  }

  @GetMapping("/kettle/task")
  ResponseEntity<Outcome> screen(@RequestParam("hospital") String hospital) throws IOException, InterruptedException {
    // The job puts the code into SQL and into a path.
    if (!hospital.matches("[A-Za-z0-9]+")) {
      return ResponseEntity.badRequest().build();
    }
    Outcome outcome = samovar.run("screen_hospital.kjb", Map.of("HOSPITAL_CODE", hospital, "OUTPUT_DIR", "results"));
    return ResponseEntity.status(outcome.isSuccess() ? 200 : 500).body(outcome);
  }

  public static void main(String[] arguments) {
    SpringApplication.run(HospitalService.class, arguments);
  }
}
