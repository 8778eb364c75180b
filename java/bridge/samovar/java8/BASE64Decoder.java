package samovar.java8;

import java.io.IOException;
import java.util.Base64;

/** Stands in for sun.misc.BASE64Decoder. */
public class BASE64Decoder {
  public byte[] decodeBuffer(String text) throws IOException {
    try {
      return Base64.getMimeDecoder().decode(text);
    } catch (IllegalArgumentException malformed) {
      throw new IOException(malformed);
    }
  }
}
