package org.jetel.exception;

public class ComponentNotReadyException extends Exception {
  private static final long serialVersionUID = 1;

  public ComponentNotReadyException(String message) { super(message); }
  public ComponentNotReadyException(Exception cause) { super(cause); }
  public ComponentNotReadyException(String message, Exception cause) { super(message, cause); }
}
