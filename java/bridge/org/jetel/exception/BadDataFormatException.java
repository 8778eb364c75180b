package org.jetel.exception;

public class BadDataFormatException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public BadDataFormatException(String message) { super(message); }
  public BadDataFormatException(String message, Throwable cause) { super(message, cause); }
  public BadDataFormatException(String message, String value) { super(message + ": \"" + value + "\""); }
}
