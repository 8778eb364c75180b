package org.jetel.exception;

public class JetelException extends Exception {
  private static final long serialVersionUID = 1;

  public JetelException(String message) { super(message); }
  public JetelException(String message, Throwable cause) { super(message, cause); }
}
