package org.jetel.exception;

public class JetelRuntimeException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public JetelRuntimeException(String message) { super(message); }
  public JetelRuntimeException(Throwable cause) { super(cause); }
  public JetelRuntimeException(String message, Throwable cause) { super(message, cause); }
}
