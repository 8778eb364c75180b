package org.pentaho.di.core.encryption;

import java.math.BigInteger;
import org.pentaho.di.core.Const;

/** Kettle's obfuscation of passwords, with its default seed. */
public class Encr {
  public static final String PASSWORD_ENCRYPTED_PREFIX = "Encrypted ";
  private static final BigInteger SEED = new BigInteger("0933910847463829827159347601486730416058");

  public static String encryptPassword(String password) {
    return Const.isEmpty(password) ? "" : new BigInteger(password.getBytes()).xor(SEED).toString(16);
  }

  public static String encryptPasswordIfNotUsingVariables(String password) {
    boolean hasVariable = password != null && password.matches("(?s).*(\\$\\{.+}|%%.+%%).*");
    return hasVariable ? password : PASSWORD_ENCRYPTED_PREFIX + encryptPassword(password);
  }

  public static String decryptPassword(String digits) {
    if (digits == null || !digits.matches("-?\\p{XDigit}+")) return "";
    return new String(new BigInteger(digits, 16).xor(SEED).toByteArray());
  }

  public static String decryptPasswordOptionallyEncrypted(String text) {
    boolean isEncrypted = text != null && text.startsWith(PASSWORD_ENCRYPTED_PREFIX);
    return isEncrypted ? decryptPassword(text.substring(PASSWORD_ENCRYPTED_PREFIX.length())) : text;
  }
}
