package samovar.java8;

import java.util.Base64;

/** Stands in for sun.misc.BASE64Encoder, which breaks lines after 76 characters. */
public class BASE64Encoder {
  private static final int BYTES_IN_A_LINE = 57;

  public String encode(byte[] bytes) {
    String text = Base64.getMimeEncoder(76, new byte[] {'\n'}).encodeToString(bytes);
    return bytes.length > 0 && bytes.length % BYTES_IN_A_LINE == 0 ? text + "\n" : text;
  }

  public String encodeBuffer(byte[] bytes) {
    return bytes.length % BYTES_IN_A_LINE == 0 ? encode(bytes) : encode(bytes) + "\n";
  }
}
