package samovar.script;

import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.sql.Timestamp;
import java.util.ArrayList;
import java.util.Date;
import java.util.List;
import java.util.function.IntFunction;

/** Reads the values of a request. An array of JavaScript becomes a {@link Plain} list. */
final class Decoder {
  private final String text;
  private final IntFunction<Object> objects;
  private int position;

  Decoder(String text, IntFunction<Object> objects) {
    this.text = text;
    this.objects = objects;
  }

  List<Object> all() {
    List<Object> values = new ArrayList<>();
    while (position < text.length()) values.add(next());
    return values;
  }

  private Object next() {
    char tag = text.charAt(position);
    int start = text.indexOf(':', position) + 1;
    position = start + Integer.parseInt(text, position + 1, start - 1, 10);
    String body = text.substring(start, position);
    return switch (tag) {
      case 'b' -> !body.isEmpty();
      case 's' -> new Plain(body);
      case 'S' -> body;
      case 'd' -> new Plain(Double.valueOf(body));
      case 'D' -> Double.valueOf(body);
      case 'l' -> new Plain(Long.valueOf(body));
      case 'L' -> Long.valueOf(body);
      case 'I' -> Integer.valueOf(body);
      case 'B' -> new BigDecimal(body);
      case 'y' -> body.getBytes(StandardCharsets.ISO_8859_1);
      case 't' -> new Date(Long.parseLong(body));
      case 'T' -> timestamp(body.split(" "));
      case 'o' -> objects.apply(Integer.parseInt(body));
      case '[' -> new Plain(new Decoder(body, objects).all());
      default -> null;
    };
  }

  private static Timestamp timestamp(String[] parts) {
    Timestamp time = new Timestamp(Long.parseLong(parts[0]));
    time.setNanos(time.getNanos() + Integer.parseInt(parts[1]));
    return time;
  }
}
